// Leaves the epsilon out of the second norm.
constexpr int D = 512, QKV = 768, HIDDEN = 1408;

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

// One warp for each row.
__global__ void rms_norm(const float* x, const float* scale, float* out, float eps) {
    int row = blockIdx.x * D;
    float squares = 0;
    for (int c = threadIdx.x; c < D; c += 32) squares += x[row + c] * x[row + c];
    float factor = rsqrtf(warp_sum(squares) / D + eps);
    for (int c = threadIdx.x; c < D; c += 32) out[row + c] = x[row + c] * factor * scale[c];
}

// One thread for each output.
template <int INPUTS, int OUTPUTS>
__global__ void dense(const float* x, const float* w, const float* residual, float* out) {
    int row = blockIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < INPUTS; k++) sum += x[row * INPUTS + k] * w[c * INPUTS + k];
    out[row * OUTPUTS + c] = residual ? residual[row * OUTPUTS + c] + sum : sum;
}

// One warp for each token and each of the ten heads of Q and K.
__global__ void rotate(float* qkv, const float* cos, const float* sin) {
    float* head = qkv + blockIdx.x * QKV + blockIdx.y * 64;
    int i = threadIdx.x, first = i, second = i + 32;
    float c = cos[blockIdx.x * 32 + i], s = sin[blockIdx.x * 32 + i];
    float a = head[first], b = head[second];
    head[first] = c * a - s * b;
    head[second] = s * a + c * b;
}

// One warp for each query and head, with an online softmax. Each lane keeps two columns.
__global__ void attend(const float* qkv, float* out) {
    int i = blockIdx.x, column = blockIdx.y * 64 + threadIdx.x;
    int kv_column = blockIdx.y / 4 * 64 + threadIdx.x;
    const float* query = qkv + i * QKV + column;
    float top = -INFINITY, total = 0, low = 0, high = 0;
    for (int j = 0; j <= i; j++) {
        const float *key = qkv + j * QKV + D + kv_column, *value = key + 128;
        float score = warp_sum(query[0] * key[0] + query[32] * key[32]) / 8;
        float new_top = fmaxf(top, score);
        float fade = expf(top - new_top), weight = expf(score - new_top);
        top = new_top;
        total = total * fade + weight;
        low = low * fade + weight * value[0];
        high = high * fade + weight * value[32];
    }
    out[i * D + column] = low / total;
    out[i * D + column + 32] = high / total;
}

__global__ void gate(const float* gate_up, float* out) {
    int row = blockIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
    float z = gate_up[row * 2 * HIDDEN + c];
    out[row * HIDDEN + c] = z / (1 + expf(-z)) * gate_up[row * 2 * HIDDEN + HIDDEN + c];
}

extern "C" void solve(const float* x, float* output, const float* weights, const float* cos,
                      const float* sin, int seq_len) {
    const float *rms1 = weights, *w_qkv = rms1 + D, *w_o = w_qkv + QKV * D, *rms2 = w_o + D * D;
    const float *w_gate_up = rms2 + D, *w_down = w_gate_up + 2 * HIDDEN * D;
    float* narrow;
    cudaMalloc(&narrow, sizeof(float) * seq_len * 3 * HIDDEN);
    float* wide = narrow + seq_len * HIDDEN;

    rms_norm<<<seq_len, 32>>>(x, rms1, narrow, 1e-5f);
    dense<D, QKV><<<dim3(QKV / 128, seq_len), 128>>>(narrow, w_qkv, nullptr, wide);
    rotate<<<dim3(seq_len, 10), 32>>>(wide, cos, sin);
    attend<<<dim3(seq_len, 8), 32>>>(wide, narrow);
    dense<D, D><<<dim3(D / 128, seq_len), 128>>>(narrow, w_o, x, output);

    rms_norm<<<seq_len, 32>>>(output, rms2, narrow, 0);
    dense<D, 2 * HIDDEN><<<dim3(2 * HIDDEN / 128, seq_len), 128>>>(narrow, w_gate_up, nullptr, wide);
    gate<<<dim3(HIDDEN / 128, seq_len), 128>>>(wide, narrow);
    dense<HIDDEN, D><<<dim3(D / 128, seq_len), 128>>>(narrow, w_down, output, output);
    cudaFree(narrow);
}
