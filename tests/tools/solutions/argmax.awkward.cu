// Right, and full of what could disturb the program round it.
#include "solve.h"
#include <algorithm>
using namespace std;
#define elements 1
#define value(x) x
typedef float Real;
struct Random {};
__device__ float load(const Real* from) { return *from; }

extern "C" __global__ void compare(const Real* logits, int* indices, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    if (row >= rows) return;
    for (int c = elements; c < cols; c++)
        if (load(logits + row * cols + c) >= load(logits + row * cols + best)) best = c;
    indices[row] = value(best);
}

void solve(const float* __restrict__ logits, int* indices, size_t rows, size_t cols) {
    compare<<<(rows + 63) / 64, 64>>>(logits, indices, rows, cols);
}

int main() { return 3; }
