// After a rejection, draws from q, not from what q has over p.
__global__ void verify(const int* draft_tokens, const float* draft_probs,
                       const float* target_probs, const float* uniform_samples, int* output_tokens,
                       int B, int T, int V) {
    int b = blockIdx.x, i = 0;
    const float* u = uniform_samples + b * (T + 1);
    const float *p, *q;
    for (; i < T; i++) {
        p = draft_probs + (b * T + i) * V;
        q = target_probs + (b * T + i) * V;
        int token = draft_tokens[b * T + i];
        if (u[i] >= fminf(1, q[token] / p[token])) break;
        output_tokens[b * (T + 1) + i] = token;
    }
    auto weight = [=](int v) { return q[v]; };
    float total = 0, sum = 0;
    for (int v = 0; v < V; v++) total += weight(v);
    int v = 0;
    for (; v < V - 1; v++) {
        sum += total > 0 ? weight(v) : 1;
        if (sum >= u[T] * (total > 0 ? total : V)) break;
    }
    output_tokens[b * (T + 1) + i] = v;
}

extern "C" void solve(const int* draft_tokens, const float* draft_probs, const float* target_probs,
                      const float* uniform_samples, int* output_tokens, int B, int T, int V) {
    verify<<<B, 1>>>(draft_tokens, draft_probs, target_probs, uniform_samples, output_tokens, B, T, V);
}
