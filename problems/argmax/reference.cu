#include "reference.cuh"

// Scores are bell-shaped, so that none is known to be the best until all are read. Every other row
// is wholly negative. Given enough rows, the two ends of the array win theirs.
void prepare(float *logits, int rows, int cols, Random random)
{
    each(rows, cols, [=] __device__(long r, long c) {
        long i = r * cols + c;
        bool end = (rows > 3 && i == 0) || (rows > 1 && r == rows - 1 && c == cols - 1);
        logits[i] = (end ? 20 : logits[i] + 3 * random.normal(i)) - (rows - 1 - r) % 2 * 40;
    });
}

void reference(const float *logits, Real *indices, int rows, int cols)
{
    const Keyed *best = reduce_rows<Keyed>(
        rows, cols, [=] __device__(long r, long c) { return Keyed{logits[r * cols + c], c}; },
        [] __device__(Keyed a, Keyed b) { return b.key > a.key ? b : a; });
    each(rows, [=] __device__(long r) { indices[r] = best[r].index; });
}

// Any column that ties with the best is right too.
void review(const float *logits, Real *indices, int rows, int cols, const int *given)
{
    each(rows, [=] __device__(long r) {
        const float *row = logits + r * cols;
        int c = given[r];
        if (c >= 0 && c < cols && row[c] == row[(int)indices[r].value]) indices[r] = c;
    });
}
