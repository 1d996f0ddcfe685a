// Reads tiles before their cp.async has landed.
#include <cuda_runtime.h>
#include <cuda_pipeline.h>
#define T 16
__global__ void k(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[2][T][T], b[2][T][T];
  int tx = threadIdx.x, ty = threadIdx.y, r = blockIdx.y*T+ty, c = blockIdx.x*T+tx;
  A += (size_t)blockIdx.z*M*K; B += (size_t)blockIdx.z*K*N; C += (size_t)blockIdx.z*M*N;
  auto load = [&](int s, int k0) {
    if (r < M && k0+tx < K) __pipeline_memcpy_async(&a[s][ty][tx], &A[r*K+k0+tx], 4); else a[s][ty][tx] = 0;
    if (c < N && k0+ty < K) __pipeline_memcpy_async(&b[s][ty][tx], &B[(k0+ty)*N+c], 4); else b[s][ty][tx] = 0;
    __pipeline_commit();
  };
  load(0, 0);
  float acc = 0;
  for (int k0 = 0, s = 0; k0 < K; k0 += T, s ^= 1) {
    load(s^1, k0+T);
    __syncthreads(); //S1
    for (int i = 0; i < T; i++) acc += a[s][ty][i]*b[s][i][tx]; // <- the cause
    __syncthreads(); //S2
  }
  if (r < M && c < N) C[r*N+c] = acc;
}
extern "C" void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K) {
  k<<<dim3((N+T-1)/T,(M+T-1)/T,BATCH), dim3(T,T)>>>(A,B,C,M,N,K);
}
// Cause: missing_wait
// Mend: load(s^1, k0+T); => load(s^1, k0+T); __pipeline_wait_prior(1);
