// Each block of a cluster loads a tile through a tensor map, and reads from the other's tile.
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda.h>
#include <initializer_list>

__global__ void swap_tiles(const __grid_constant__ CUtensorMap map, int *out)
{
    __shared__ alignas(128) int tile[4][8];
    __shared__ unsigned long long barrier;
    unsigned to = __cvta_generic_to_shared(tile), at = __cvta_generic_to_shared(&barrier);
    asm volatile("mbarrier.init.shared.b64 [%0], 1;\n"
                 "fence.proxy.async.shared::cta;\n"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 128;\n"
                 "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%1], [%2, {%3, %4}], [%0];" ::"r"(at),
                 "r"(to), "l"(&map), "r"(8 * blockIdx.x), "r"(3)
                 : "memory");
    // Bounded, so that a broken map cannot leave the GPU spinning.
    for (int arrived = 0, tries = 0; !arrived && tries < 1000; tries++) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                     " selp.s32 %0, 1, 0, p; }"
                     : "=r"(arrived)
                     : "r"(at)
                     : "memory");
    }
    auto cluster = cooperative_groups::this_cluster();
    cluster.sync();
    out[blockIdx.x] = *cluster.map_shared_rank(&tile[1][2], 1 - blockIdx.x);
    cluster.sync();
}

int main()
{
    int matrix[8 * 64], *in, *out;
    for (int i = 0; i < 8 * 64; i++) {
        matrix[i] = i;
    }
    cudaMalloc(&in, sizeof matrix);
    cudaMallocManaged(&out, 2 * sizeof(int));
    cudaMemcpy(in, matrix, sizeof matrix, cudaMemcpyHostToDevice);

    int version = 0;
    if (cuInit(0) || cuDriverGetVersion(&version) || version < 12000) {
        return 3;
    }
    decltype(cuTensorMapEncodeTiled) *encode;
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", (void **)&encode, cudaEnableDefault, nullptr);
    CUtensorMap map;
    cuuint64_t sides[] = {64, 8}, strides[] = {64 * sizeof(int)};
    cuuint32_t box[] = {8, 4}, steps[] = {1, 1};
    for (auto function : {encode, cuTensorMapEncodeTiled}) {
        if (function(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, in, sides, strides, box, steps,
                     CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                     CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)) {
            return 1;
        }
    }

    cudaLaunchAttribute attributes[] = {{cudaLaunchAttributeClusterDimension},
                                        {cudaLaunchAttributeProgrammaticStreamSerialization}};
    attributes[0].val.clusterDim = {2, 1, 1};
    attributes[1].val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {2, 1, 0, nullptr, attributes, 2};
    int clusters = 0, blocks = 0;
    cudaOccupancyMaxActiveClusters(&clusters, swap_tiles, &config);
    cudaLaunchConfig_t unclustered = {16, 1};
    cudaOccupancyMaxPotentialClusterSize(&blocks, swap_tiles, &unclustered);
    if (clusters < 1 || blocks < 2) {
        return 2;
    }
    // The second may start early, and writes the same.
    cudaLaunchKernelEx(&config, swap_tiles, map, out);
    cudaLaunchKernelEx(&config, swap_tiles, map, out);
    cudaDeviceSynchronize();
    printf("%d %d\n", out[0], out[1]);
    return cudaGetLastError();
}
