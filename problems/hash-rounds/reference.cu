#include "reference.cuh"

void reference(const int *input, Real *output, int N, int R)
{
    each(N, [=] __device__(long i) {
        unsigned word = input[i];
        for (int round = 0; round < R; round++) {
            unsigned hash = 2166136261;
            for (int bit = 0; bit < 32; bit += 8) hash = (hash ^ (word >> bit & 255)) * 16777619;
            word = hash;
        }
        output[i] = word;
    });
}
