#include <cuda_fp16.h>

#include "reference.cuh"

// A neuron's value, and the sum of the squares of all that was rounded on the way to it. Independent
// errors add in squares; worst cases would multiply through the layers until anything passed.
struct Neuron {
    double value, squares;
};

void reference(const half *x, const half *weights, const half *biases, Real *output, int batch,
               int width, int layers)
{
    long n = (long)batch * width;
    Neuron *in = scratch<Neuron>(n), *out = scratch<Neuron>(n);
    each(n, [=] __device__(long i) {
        double value = __half2float(x[i]);
        in[i] = {value, value * value};
    });
    for (int layer = 0; layer < layers; layer++) {
        each(batch, width, [=] __device__(long row, long j) {
            double value = __half2float(biases[layer * width + j]), squares = value * value;
            for (int i = 0; i < width; i++) {
                double weight = __half2float(weights[(layer * width + i) * width + j]);
                Neuron source = in[row * width + i];
                value += weight * source.value;
                squares += weight * weight * source.squares;
            }
            squares += value * value;
            if (layer == layers - 1) output[row * width + j] = Real(value, sqrt(squares));
            // A neuron that is clearly off passes on no error.
            bool off = value < -0.01 * sqrt(squares);
            out[row * width + j] = {fmax(value, 0.0), off ? 0 : squares};
        });
        Neuron *done = out;
        out = in;
        in = done;
    }
}
