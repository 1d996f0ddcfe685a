// gemm-fp16 through CUTLASS 2's device GEMM, on tensor cores. An alignment of 1 admits any size.
#include <cutlass/gemm/device/gemm.h>

using Half = cutlass::half_t;
using Rows = cutlass::layout::RowMajor;
using cutlass::gemm::GemmShape;
using Gemm = cutlass::gemm::device::Gemm<
    Half, Rows, Half, Rows, Half, Rows, float, cutlass::arch::OpClassTensorOp, cutlass::arch::Sm75,
    GemmShape<64, 64, 32>, GemmShape<32, 32, 32>, GemmShape<16, 8, 8>,
    cutlass::epilogue::thread::LinearCombination<Half, 1, float, float>,
    cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 2, 1, 1>;

extern "C" void solve(const half *A, const half *B, half *C, int M, int N, int K, float alpha,
                      float beta)
{
    Half *out = (Half *)C;
    Gemm()({{M, N, K}, {(const Half *)A, K}, {(const Half *)B, N}, {out, N}, {out, N}, {alpha, beta}});
}
