#include "reference.cuh"

// Noise alone would saturate nearly everywhere, so it is dimmed and laid over flat patches.
void prepare(uint8_t *input, int rows, int cols, Random random)
{
    each(rows, cols, [=] __device__(long r, long c) {
        input[r * cols + c] = input[r * cols + c] / 4 + random.below(r / 11 * cols + c / 13, 193);
    });
}

void reference(const uint8_t *input, Real *output, int rows, int cols)
{
    each(rows, cols, [=] __device__(long r, long c) {
        int gx = 0, gy = 0;
        for (int i = -1; i <= 1; i++) {
            for (int j = -1; j <= 1; j++) {
                int y = min(max((int)r + i, 0), rows - 1), x = min(max((int)c + j, 0), cols - 1);
                gx += j * (2 - i * i) * input[y * cols + x];
                gy += i * (2 - j * j) * input[y * cols + x];
            }
        }
        output[r * cols + c] = fmin(255.0, rint(sqrt((double)(gx * gx + gy * gy))));
    });
}
