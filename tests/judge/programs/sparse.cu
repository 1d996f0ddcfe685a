// mma.sp in each shape of 8-, 16- and 32-bit factors, against the same product in plain arithmetic.
#include <cuda_fp16.h>

// A warp's registers. A factor takes two or four of each lane.
struct Warp {
    unsigned a[32][4], b[32][4], metadata[32];
    float d[32][4];
};

#if CUDART_VERSION >= 12050
#define SPARSE "mma.sp::ordered_metadata"
#else
#define SPARSE "mma.sp"
#endif
#define TWO "{%4, %5}, {%8, %9}"
#define FOUR "{%4, %5, %6, %7}, {%8, %9, %10, %11}"
#define KERNEL(name, Sum, constraint, opcode, factors, selector)                                   \
    __global__ void name(Warp *warp)                                                               \
    {                                                                                              \
        const unsigned *a = warp->a[threadIdx.x], *b = warp->b[threadIdx.x];                       \
        Sum d[4] = {1, 1, 1, 1};                                                                   \
        asm(SPARSE ".sync.aligned." opcode " {%0, %1, %2, %3}, " factors                           \
            ", {%0, %1, %2, %3}, %12, " #selector ";"                                              \
            : constraint(d[0]), constraint(d[1]), constraint(d[2]), constraint(d[3])               \
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]),         \
              "r"(b[3]), "r"(warp->metadata[threadIdx.x]));                                        \
        for (int i = 0; i < 4; i++) {                                                              \
            warp->d[threadIdx.x][i] = d[i];                                                        \
        }                                                                                          \
    }

KERNEL(half16, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32", TWO, 3)
KERNEL(half32, float, "+f", "m16n8k32.row.col.f32.f16.f16.f32", FOUR, 1)
KERNEL(tensor8, float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32", TWO, 2)
KERNEL(tensor16, float, "+f", "m16n8k16.row.col.f32.tf32.tf32.f32", FOUR, 0)
KERNEL(byte32, int, "+r", "m16n8k32.row.col.s32.s8.s8.s32", TWO, 1)
KERNEL(byte64, int, "+r", "m16n8k64.row.col.s32.s8.s8.s32", FOUR, 0)

static int draw(int below)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return (state >> 16) % below;
}

template <class Factor> static void check(void (*kernel)(Warp *), int registers, int selector)
{
    const int each = 4 / sizeof(Factor), depth = 4 * each * registers;
    const int kept = each == 1 ? 1 : 2; // of a chunk, which is twice as long
    int a[16][64] = {}, b[64][8];
    Warp *warp;
    OK(cudaMallocManaged(&warp, sizeof *warp));
    for (int lane = 0; lane < 32; lane++) {
        warp->metadata[lane] = 0x44444444;
        for (int i = 0; i < each * registers; i++) {
            int k = (i / each * 4 + lane % 4) * each + i % each;
            ((Factor *)warp->b[lane])[i] = b[k][lane / 4] = draw(9) - 4;
        }
    }
    for (int row = 0; row < 16; row++) {
        for (int chunk = 0; chunk < depth / (2 * kept); chunk++) {
            int first = kept == 1 ? 2 * draw(2) : draw(3);
            int places[] = {first, kept == 1 ? first + 1 : first + 1 + draw(3 - first)};
            int holder = each == 4 ? selector * registers + chunk / 8 * 2 + row / 8
                                   : selector * registers / 2 + chunk / 4;
            int nibble = each == 4 ? chunk % 8 : chunk % 4 + row / 8 * 4;
            warp->metadata[row % 8 * 4 + holder] ^= (4u ^ (places[0] | places[1] << 2)) << 4 * nibble;
            for (int i = 0; i < kept; i++) {
                int stored = chunk * kept + i;
                unsigned *held = &warp->a[row % 8 * 4 + stored / each % 4][stored / each / 4 * 2];
                ((Factor *)(held + row / 8))[stored % each] =
                    a[row][chunk * 2 * kept + places[i] * kept / 2] = draw(9) - 4;
            }
        }
    }
    kernel<<<1, 32>>>(warp);
    OK(cudaDeviceSynchronize());
    int wrong = 0;
    for (int i = 0; i < 16 * 8; i++) {
        int row = i / 8, column = i % 8, sum = 1;
        for (int k = 0; k < depth; k++) {
            sum += a[row][k] * b[k][column];
        }
        wrong += warp->d[row % 8 * 4 + column / 2][row / 8 * 2 + column % 2] != sum;
    }
    if (wrong) {
        printf("%d wrong with factors of %zu bytes and k = %d\n", wrong, sizeof(Factor), depth);
        failures++;
    }
}

int main()
{
    check<__half>(half16, 2, 3);
    check<__half>(half32, 4, 1);
    check<float>(tensor8, 2, 2);
    check<float>(tensor16, 4, 0);
    check<signed char>(byte32, 2, 1);
    check<signed char>(byte64, 4, 0);
    return summary();
}
