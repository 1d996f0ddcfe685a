#include "reference.cuh"

// Transforms the middle axis of [outer, n, inner], with one Stockham pass for each prime factor of
// n. The result is left in `data`, which trades places with `spare`.
void transform(double2 *&data, double2 *&spare, int outer, int n, int inner)
{
    double2 *roots = scratch<double2>(n);
    each(n, [=] __device__(long k) { sincospi(-2.0 * k / n, &roots[k].y, &roots[k].x); });
    for (int done = 1, radix = 2; done < n; done *= radix) {
        while (n / done % radix) radix++;
        double2 *from = data, *to = spare;
        each((long)outer * n * inner, [=] __device__(long index) {
            int i = index, k = i / inner % n, size = done * radix;
            int first = i + (k / size * done + k % done - k) * inner;
            double2 sum = {0, 0};
            for (int r = 0; r < radix; r++) {
                double2 x = from[first + r * (n / radix) * inner], w = roots[r * k % size * (n / size)];
                sum.x += x.x * w.x - x.y * w.y;
                sum.y += x.x * w.y + x.y * w.x;
            }
            to[i] = sum;
        });
        data = to;
        spare = from;
    }
}

void reference(const float *signal, Real *spectrum, int M, int N)
{
    long count = (long)M * N;
    double2 *data = scratch<double2>(count), *spare = scratch<double2>(count);
    each(count, [=] __device__(long i) { data[i] = {signal[2 * i], signal[2 * i + 1]}; });
    transform(data, spare, M, N, 1);
    transform(data, spare, 1, M, N);
    const Real *energy =
        sum_of(2 * count, [=] __device__(long i) { return product(signal[i], signal[i]); });
    each(2 * count, [=] __device__(long i) {
        double value = i % 2 ? data[i / 2].y : data[i / 2].x;
        spectrum[i] = {value, fmax(fabs(value), sqrt(energy->value))};
    });
}
