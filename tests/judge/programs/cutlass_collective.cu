// gemm-fp16 through CUTLASS 3's collectives for Hopper: TMA, clusters and wgmma. TMA needs rows
// that start at multiples of 16 bytes, so other sizes are padded.
#define NDEBUG // an assert is a call, across which ptxas will not overlap wgmmas
#include <cutlass/cutlass.h>

#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using namespace cute;
using Half = cutlass::half_t;
using Rows = cutlass::layout::RowMajor;
using Block = Shape<_128, _256, _64>;
using Cluster = Shape<_2, _1, _1>;
using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp, Block, Cluster,
    cutlass::epilogue::collective::EpilogueTileAuto, float, float, Half, Rows, 8, Half, Rows, 8,
    cutlass::epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;
using Mainloop = cutlass::gemm::collective::CollectiveBuilder<
    cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp, Half, Rows, 8, Half, Rows, 8, float, Block,
    Cluster,
    cutlass::gemm::collective::StageCountAutoCarveout<(int)sizeof(Epilogue::SharedStorage)>,
    cutlass::gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;
using Gemm = cutlass::gemm::device::GemmUniversalAdapter<
    cutlass::gemm::kernel::GemmUniversal<Shape<int, int, int, int>, Mainloop, Epilogue>>;

struct Matrix {
    Half *at;
    int64_t stride;
};

static Matrix aligned(const half *matrix, int rows, int columns)
{
    if (columns % 8 == 0) {
        return {(Half *)matrix, columns};
    }
    Half *padded;
    size_t pitch;
    cudaMallocPitch(&padded, &pitch, 2 * columns, rows);
    cudaMemcpy2D(padded, pitch, matrix, 2 * columns, 2 * columns, rows, cudaMemcpyDefault);
    return {padded, (int64_t)pitch / 2};
}

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    Matrix a = aligned(A, M, K), b = aligned(B, K, N), c = aligned(C, M, N);
    Gemm::Arguments arguments = {
        cutlass::gemm::GemmUniversalMode::kGemm,
        {M, N, K, 1},
        {a.at, {a.stride, {}, 0}, b.at, {{}, b.stride, 0}},
        {{alpha, beta}, c.at, {c.stride, {}, 0}, c.at, {c.stride, {}, 0}},
    };
    Gemm().run(arguments);
    if (N % 8) {
        cudaMemcpy2D(C, 2 * N, c.at, 2 * c.stride, 2 * N, M, cudaMemcpyDefault);
    }
}
