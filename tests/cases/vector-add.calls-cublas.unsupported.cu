// A closed library.
// Says: cublasCreate_v2
extern "C" int cublasCreate_v2(void**);
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    void* handle;
    cublasCreate_v2(&handle);
}
