#include "reference.cuh"

void reference(const float *input, const float *weights, Real *output, int depth, int rows, int cols)
{
    each(depth, rows, cols, [=] __device__(long z, long y, long x) {
        long plane = (long)rows * cols, i = z * plane + y * cols + x;
        Real total = product(weights[0], input[i]);
        for (int k = -4; k <= 4; k++) {
            if (k == 0) continue;
            float w = weights[abs(k)];
            if (z + k >= 0 && z + k < depth) total += product(w, input[i + k * plane]);
            if (y + k >= 0 && y + k < rows) total += product(w, input[i + k * cols]);
            if (x + k >= 0 && x + k < cols) total += product(w, input[i + k]);
        }
        output[i] = total;
    });
}
