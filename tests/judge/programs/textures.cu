// Fetches from linear memory, and samples a 2-D array between texels and past its edge.
#include <cstdio>

__global__ void sample(cudaTextureObject_t line, cudaTextureObject_t image)
{
    printf("%g %g %g\n", tex1Dfetch<float>(line, 4), tex2D<float>(image, 0.5f, 1.0f),
           tex2D<float>(image, 9.0f, 0.5f));
}

int main()
{
    float texels[2][3] = {{1, 2, 3}, {4, 5, 6}}, *memory;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaTextureObject_t line, image;
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};

    cudaMalloc(&memory, sizeof texels);
    cudaMemcpy(memory, texels, sizeof texels, cudaMemcpyHostToDevice);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, format, sizeof texels};
    cudaCreateTextureObject(&line, &resource, &sampling, nullptr);

    resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 3, 2);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 12, 12, 2, cudaMemcpyHostToDevice);
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cudaCreateTextureObject(&image, &resource, &sampling, nullptr);

    sample<<<1, 1>>>(line, image);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(line);
    cudaDestroyTextureObject(image);
    cudaFreeArray(resource.res.array.array);
    return cudaGetLastError();
}
