#include "reference.cuh"

void reference(const uint8_t *image, Real *inverted, int width, int height)
{
    each(4L * width * height,
         [=] __device__(long i) { inverted[i] = i % 4 == 3 ? image[i] : 255 - image[i]; });
}
