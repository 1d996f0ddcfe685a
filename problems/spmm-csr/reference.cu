#include "reference.cuh"

constexpr int LONGEST_ROW = 4096;

// Row lengths have a heavy tail, and some rows are empty. They are evened out only as far as it
// takes for the longest to fit.
static void lay_out_rows(int *row_offsets, int M, int N, int nnz, Random random)
{
    long *weights = scratch<long>(M), *totals = scratch<long>(M);
    each(M, [=] __device__(long m) {
        bool empty = m < M - 1 && random.stream(1).below(m, 10) == 0;
        weights[m] = empty ? 0 : (long)(16 * fmin(pow(1 - random.uniform(m), -0.75), 500.0));
    });
    scan(totals, M, elements(weights));
    const Real *heaviest = max_of(M, elements(weights));
    double mean = (double)nnz / M, room = fmax(fmin(N, LONGEST_ROW) - mean - 1e-3, 0.0);
    each(M, [=] __device__(long m) {
        double share = (double)nnz / totals[M - 1], excess = heaviest->value * share - mean;
        double skew = room == 0 ? 0 : excess > room ? room / excess : 1;
        double end = (1 - skew) * mean * (m + 1) + skew * share * totals[m];
        row_offsets[m + 1] = m == M - 1 ? nnz : (int)end;
        if (m == 0) row_offsets[0] = 0;
    });
}

void prepare(int *row_offsets, int *columns, float *, float *, int M, int N, int, int nnz,
             Random random)
{
    lay_out_rows(row_offsets, M, N, nnz, random.stream(1));
    // A row takes one column from each of as many equal stretches as it has entries.
    each(M, [=] __device__(long m) {
        long first = row_offsets[m], length = row_offsets[m + 1] - first;
        for (long i = 0; i < length; i++) {
            long low = i * N / length, high = (i + 1) * N / length;
            columns[first + i] = first + i == nnz - 1 ? N - 1 : low + random.below(first + i, high - low);
        }
    });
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
