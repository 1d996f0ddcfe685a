// Half of a project of two files.
// Says: declared but never defined
void launch_add(const float* A, const float* B, float* C, int N);
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    launch_add(A, B, C, N);
}
