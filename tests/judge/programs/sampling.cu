// Each way to address, filter and convert a texel. The values follow from the formulas in the CUDA
// Programming Guide's appendix on texture fetching.
#include <cuda_fp16.h>

#include <initializer_list>

__managed__ float texel;

__global__ void sample(cudaTextureObject_t image, float x, float y)
{
    texel = tex2D<float>(image, x, y);
}

__global__ void fetch_pair(cudaTextureObject_t line, int index)
{
    texel = tex1Dfetch<short2>(line, index).y;
}

static cudaTextureObject_t image_of(const void *texels, cudaChannelFormatDesc format, int width,
                                    int height, cudaTextureDesc sampling)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaTextureObject_t image = 0;
    size_t row_bytes = width * format.x / 8;
    OK(cudaMallocArray(&resource.res.array.array, &format, width, height));
    OK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, row_bytes, row_bytes, height,
                           cudaMemcpyHostToDevice));
    OK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
    return image;
}

// In 256ths.
static int at(cudaTextureObject_t image, float x, float y)
{
    sample<<<1, 1>>>(image, x, y);
    OK(cudaDeviceSynchronize());
    return lrintf(256 * texel);
}

static cudaTextureDesc edges(cudaTextureAddressMode mode, bool normalized)
{
    cudaTextureDesc sampling = {{mode, mode}};
    sampling.normalizedCoords = normalized;
    return sampling;
}

int main()
{
    const float numbers[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    auto floats = [&](cudaTextureDesc sampling) {
        return image_of(numbers, cudaCreateChannelDesc<float>(), 4, 2, sampling);
    };
    EXPECT(at(floats(edges(cudaAddressModeClamp, false)), 2.9f, 1), 7 * 256);
    EXPECT(at(floats(edges(cudaAddressModeClamp, false)), -5, 1e30f), 5 * 256);
    EXPECT(at(floats(edges(cudaAddressModeBorder, false)), 4, 0), 0);
    EXPECT(at(floats(edges(cudaAddressModeWrap, false)), 5, 0), 4 * 256);
    EXPECT(at(floats(edges(cudaAddressModeWrap, true)), 1.3f, -0.25f), 6 * 256);
    EXPECT(at(floats(edges(cudaAddressModeMirror, true)), 1.3f, -0.25f), 3 * 256);

    cudaTextureDesc blending = edges(cudaAddressModeBorder, false);
    blending.filterMode = cudaFilterModeLinear;
    blending.borderColor[0] = 10;
    EXPECT(at(floats(blending), 1.5f, 0.5f), 2 * 256);
    EXPECT(at(floats(blending), 1.75f, 1), 1088);
    EXPECT(at(floats(blending), 4, 0.5f), 7 * 256);

    const unsigned char bytes[] = {0, 255, 51, 0};
    const half halves[] = {half(0.5f), half(-3)};
    cudaTextureDesc scaling = edges(cudaAddressModeClamp, false);
    EXPECT(at(image_of(halves, cudaCreateChannelDescHalf(), 2, 1, scaling), 1, 0), -3 * 256);
    scaling.readMode = cudaReadModeNormalizedFloat;
    EXPECT(at(image_of(bytes, cudaCreateChannelDesc<unsigned char>(), 4, 1, scaling), 1, 0), 256);
    EXPECT(at(image_of(bytes, cudaCreateChannelDesc<signed char>(), 4, 1, scaling), 2, 0), 103);

    const short2 pairs[] = {{1, 2}, {3, -4}};
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    cudaTextureDesc plain = {};
    cudaTextureObject_t line;
    resource.res.linear = {nullptr, cudaCreateChannelDesc<short2>(), sizeof pairs};
    OK(cudaMalloc(&resource.res.linear.devPtr, sizeof pairs));
    OK(cudaMemcpy(resource.res.linear.devPtr, pairs, sizeof pairs, cudaMemcpyHostToDevice));
    OK(cudaCreateTextureObject(&line, &resource, &plain, nullptr));
    for (int index : {1, 2, -1}) {
        fetch_pair<<<1, 1>>>(line, index);
        OK(cudaDeviceSynchronize());
        EXPECT(texel, index == 1 ? -4 : 0);
    }
    resource.res.linear.devPtr = (char *)resource.res.linear.devPtr + 4;
    FAILS(cudaCreateTextureObject(&line, &resource, &plain, nullptr), cudaErrorInvalidValue);
    return summary();
}
