#include "reference.cuh"

void prepare(int *row_offsets, int *columns, float *, float *, int M, int N, int, int nnz,
             Random random)
{
    random_csr(row_offsets, columns, M, N, nnz, random);
}

void reference(const int *row_offsets, const int *columns, const float *values, const float *B,
               Real *C, int M, int, int K, int)
{
    each(M, K, [=] __device__(long m, long k) {
        int first = row_offsets[m], end = min(row_offsets[m + 1], first + LONGEST_ROW);
        Real total = 0;
        for (int i = first; i < end; i++) total += product(values[i], B[columns[i] * K + k]);
        C[m * K + k] = total;
    });
}
