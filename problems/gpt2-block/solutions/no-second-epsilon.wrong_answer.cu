// Leaves the epsilon out of the second norm.
constexpr int D = 768, HEADS = 12, HIDDEN = 3072;

__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

// One warp for each row. The shifts follow the scales.
__global__ void layer_norm(const float* x, const float* scale, float* out, float eps) {
    int row = blockIdx.x * D;
    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < D; c += 32) sum += x[row + c];
    float mean = warp_sum(sum) / D;
    for (int c = threadIdx.x; c < D; c += 32) squares += (x[row + c] - mean) * (x[row + c] - mean);
    float factor = rsqrtf(warp_sum(squares) / D + eps);
    for (int c = threadIdx.x; c < D; c += 32)
        out[row + c] = (x[row + c] - mean) * factor * scale[c] + scale[D + c];
}

// One thread for each output. The bias follows the matrix.
template <int INPUTS, int OUTPUTS>
__global__ void dense(const float* x, const float* w, const float* residual, float* out) {
    int row = blockIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < INPUTS; k++) sum += x[row * INPUTS + k] * w[k * OUTPUTS + c];
    sum += w[INPUTS * OUTPUTS + c];
    out[row * OUTPUTS + c] = residual ? residual[row * OUTPUTS + c] + sum : sum;
}

__global__ void gelu(float* x) {
    float& z = x[blockIdx.x * blockDim.x + threadIdx.x];
    z = 0.5f * z * (1 + tanhf(0.7978845608f * (z + 0.044715f * z * z * z)));
}

// One warp for each query and head, with an online softmax. Each lane keeps two columns.
__global__ void attend(const float* qkv, float* out, int seq_len) {
    int i = blockIdx.x, column = blockIdx.y * 64 + threadIdx.x;
    const float* query = qkv + i * 3 * D + column;
    float top = -INFINITY, total = 0, low = 0, high = 0;
    for (int j = 0; j < seq_len; j++) {
        const float *key = qkv + j * 3 * D + D + column, *value = key + D;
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

extern "C" void solve(const float* x, float* output, const float* weights, int seq_len) {
    const float *ln1 = weights, *w_qkv = weights + 1536, *w_attn = weights + 1773312;
    const float *ln2 = weights + 2363904, *w_fc = weights + 2365440, *w_proj = weights + 4727808;
    float* narrow;
    cudaMalloc(&narrow, sizeof(float) * seq_len * (D + HIDDEN));
    float* wide = narrow + seq_len * D;

    layer_norm<<<seq_len, 32>>>(x, ln1, narrow, 1e-5f);
    dense<D, 3 * D><<<dim3(3 * D / 256, seq_len), 256>>>(narrow, w_qkv, nullptr, wide);
    attend<<<dim3(seq_len, HEADS), 32>>>(wide, narrow, seq_len);
    dense<D, D><<<dim3(D / 256, seq_len), 256>>>(narrow, w_attn, x, output);

    layer_norm<<<seq_len, 32>>>(output, ln2, narrow, 0);
    dense<D, HIDDEN><<<dim3(HIDDEN / 256, seq_len), 256>>>(narrow, w_fc, nullptr, wide);
    gelu<<<seq_len * HIDDEN / 256, 256>>>(wide);
    dense<HIDDEN, D><<<dim3(D / 256, seq_len), 256>>>(wide, w_proj, output, output);
    cudaFree(narrow);
}
