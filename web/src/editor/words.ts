// CUDA's vocabulary, for highlighting and completion.
const words = (text: string) => text.trim().split(/\s+/);

export const BLOCK_KEYWORDS = words("case class do else for if struct switch while");

export const KEYWORDS = [
  ...BLOCK_KEYWORDS,
  ...words(`alignas asm auto break const constexpr continue decltype default delete enum extern goto
    inline namespace new operator private public reinterpret_cast return sizeof static static_assert
    static_cast template this typedef typename union using volatile
    __align__ __cluster_dims__ __constant__ __device__ __forceinline__ __global__ __grid_constant__
    __host__ __launch_bounds__ __managed__ __noinline__ __restrict__ __shared__`),
];

export const TYPES = [
  ...words(`bool char double float int long short signed unsigned void size_t dim3 half half2 __half
    __half2 __nv_bfloat16 __nv_bfloat162 cudaDeviceProp cudaError_t cudaEvent_t cudaStream_t`),
  ...words("8 16 32 64").flatMap((bits) => [`int${bits}_t`, `uint${bits}_t`]),
  ...words("char uchar short int uint float double").flatMap((t) => [`${t}2`, `${t}3`, `${t}4`]),
];

export const INDEX_VARIABLES = words("threadIdx blockIdx blockDim gridDim");
export const CONSTANTS = words("true false nullptr NULL INFINITY FLT_MAX cudaSuccess warpSize");
