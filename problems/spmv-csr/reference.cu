#include "reference.cuh"

void prepare(int *row_offsets, int *columns, float *, float *, int M, int N, int nnz, Random random)
{
    random_csr(row_offsets, columns, M, N, nnz, random);
}

void reference(const int *row_offsets, const int *columns, const float *values, const float *x,
               Real *y, int M, int, int)
{
    each(M, [=] __device__(long m) {
        int first = row_offsets[m], end = min(row_offsets[m + 1], first + LONGEST_ROW);
        Real total = 0;
        for (int i = first; i < end; i++) total += product(values[i], x[columns[i]]);
        y[m] = total;
    });
}
