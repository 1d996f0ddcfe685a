#include "reference.cuh"

void reference(const int *input, Real *output, int N, int M, int K, int S_DEP, int E_DEP,
               int S_ROW, int E_ROW, int S_COL, int E_COL)
{
    long slices = E_DEP - S_DEP + 1, rows = E_ROW - S_ROW + 1, columns = E_COL - S_COL + 1;
    const Real *total = sum_of(slices * rows * columns, [=] __device__(long i) {
        long d = S_DEP + i / columns / rows, r = S_ROW + i / columns % rows;
        return input[(d * M + r) * K + S_COL + i % columns];
    });
    each(1, [=] __device__(long) { *output = *total; });
}
