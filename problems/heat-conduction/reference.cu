#include "reference.cuh"

void reference(const float *input, Real *output, int rows, int cols, float alpha, int steps)
{
    long cells = (long)rows * cols;
    double *u = scratch<double>(cells), *next = scratch<double>(cells);
    each(cells, [=] __device__(long i) { u[i] = input[i]; });
    for (int step = 0; step < steps; step++) {
        each(rows, cols, [=] __device__(long r, long c) {
            long i = r * cols + c;
            double flow = 0;
            if (r > 0) flow += u[i - cols] - u[i];
            if (r < rows - 1) flow += u[i + cols] - u[i];
            if (c > 0) flow += u[i - 1] - u[i];
            if (c < cols - 1) flow += u[i + 1] - u[i];
            next[i] = u[i] + alpha * flow;
        });
        double *old = u;
        u = next;
        next = old;
    }
    each(cells, [=] __device__(long i) { output[i] = u[i]; });
}
