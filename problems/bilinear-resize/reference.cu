#include "reference.cuh"

// The two input pixels on either side of an output pixel's centre, along one axis.
struct Between {
    long first, second;
    double share; // of the second

    __device__ Between(long at, int inputs, int outputs)
    {
        double position = fmax((at + 0.5) * inputs / outputs - 0.5, 0.0);
        first = (long)position;
        second = min(first + 1, inputs - 1L);
        share = position - first;
    }
    __device__ double blend(const float *row) const
    {
        return (1 - share) * row[first] + share * row[second];
    }
};

void reference(const float *input, Real *output, int channels, int input_rows, int input_cols,
               int output_rows, int output_cols)
{
    each(channels, output_rows, output_cols, [=] __device__(long channel, long r, long c) {
        Between y(r, input_rows, output_rows), x(c, input_cols, output_cols);
        const float *plane = input + channel * input_rows * input_cols;
        output[(channel * output_rows + r) * output_cols + c] =
            (1 - y.share) * x.blend(plane + y.first * input_cols) +
            y.share * x.blend(plane + y.second * input_cols);
    });
}
