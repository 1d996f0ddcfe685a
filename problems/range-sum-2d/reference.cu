#include "reference.cuh"

void reference(const int *input, Real *output, int N, int M, int S_ROW, int E_ROW, int S_COL,
               int E_COL)
{
    long rows = E_ROW - S_ROW + 1, columns = E_COL - S_COL + 1;
    const Real *total = sum_of(rows * columns, [=] __device__(long i) {
        return input[(S_ROW + i / columns) * M + S_COL + i % columns];
    });
    each(1, [=] __device__(long) { *output = *total; });
}
