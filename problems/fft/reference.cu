#include "reference.cuh"

struct Complex {
    double re, im;

    __device__ Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
    __device__ Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
    __device__ Complex operator*(Complex b) const
    {
        return {re * b.re - im * b.im, re * b.im + im * b.re};
    }
};

// exp(-pi i k / n)
__device__ Complex half_turns(long k, long n)
{
    Complex w;
    sincospi(-(double)k / n, &w.im, &w.re);
    return w;
}

// The transform of term(i) for i below n, a power of two, by Stockham's passes.
template <class Term> const Complex *transform(long n, Term term)
{
    Complex *from = scratch<Complex>(n), *to = scratch<Complex>(n);
    each(n, [=] __device__(long i) { from[i] = term(i); });
    for (long done = 1; done < n; done *= 2) {
        each(n / 2, [=] __device__(long i) {
            long k = i & (done - 1);
            Complex even = from[i], odd = from[i + n / 2] * half_turns(k, done);
            to[2 * i - k] = even + odd;
            to[2 * i - k + done] = even - odd;
        });
        Complex *result = to;
        to = from;
        from = result;
    }
    return from;
}

// Any length, as a convolution with a chirp.
const Complex *bluestein(const float *signal, long N, long n)
{
    const Complex *a = transform(n, [=] __device__(long i) {
        if (i >= N) return Complex{0, 0};
        return Complex{signal[2 * i], signal[2 * i + 1]} * half_turns(i * i % (2 * N), N);
    });
    const Complex *b = transform(n, [=] __device__(long i) {
        long lag = min(i, n - i);
        return half_turns(-(lag * lag % (2 * N)), N);
    });
    // A second forward transform is the inverse, reversed and n times too large.
    const Complex *c = transform(n, [=] __device__(long i) { return a[i] * b[i]; });
    Complex *result = scratch<Complex>(N);
    each(N, [=] __device__(long k) {
        result[k] = c[(n - k) % n] * half_turns(k * k % (2 * N), N) * Complex{1.0 / n, 0};
    });
    return result;
}

void reference(const float *signal, Real *spectrum, int N)
{
    long n = 1;
    while (n < N) n *= 2;
    auto sample = [=] __device__(long i) { return Complex{signal[2 * i], signal[2 * i + 1]}; };
    const Complex *X = n == N ? transform(n, sample) : bluestein(signal, N, 2 * n);
    const Real *energy =
        sum_of(2L * N, [=] __device__(long i) { return product(signal[i], signal[i]); });
    each(N, 2, [=] __device__(long k, long part) {
        double value = part ? X[k].im : X[k].re;
        spectrum[2 * k + part] = {value, fmax(fabs(value), sqrt(energy->value))};
    });
}
