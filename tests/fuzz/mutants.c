// The scanner and the operators behind `problem mutate` and repairs. Each changes a part of the
// source.
#include "judge/mutation/mutants.h"

#include <string.h>

#include "judge/mutation/schema.h"
#include "protocol/record.h"
#include "tests/fuzz/fuzz.h"

static void check_repairs(const char *source)
{
    AUTO_REPAIRS struct repairs repairs = {0};
    BUG_UNLESS(repairs_find(source, 5, &repairs, &(struct error){0}));
    FOR_ITEMS (repair, &repairs) {
        BUG_UNLESS(repair->expression.start <= repair->replaced.start &&
                   repair->replaced.end <= repair->expression.end);
        AUTO_FREE char *changed = repair_apply(repair, source);
        AUTO_FREE char *line = repair_new_line(repair, source);
        BUG_UNLESS(strstr(changed, line) && !strchr(line, '\n'));
    }
    AUTO_FREE char *schema = schema_write(source, &repairs);
    BUG_UNLESS(strlen(schema) > strlen(source));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_FREE char *source = fuzz_text(data, bytes);
    AUTO_MUTANTS struct mutants mutants = {0};
    struct error err = {0};
    if (!mutants_make(source, &mutants, &err)) {
        BUG_UNLESS((err.kind == ERROR_INVALID || err.kind == ERROR_TOO_LARGE) && err.message[0]);
        return 0;
    }
    size_t source_bytes = strlen(source);
    FOR_ITEMS (mutant, &mutants) {
        BUG_UNLESS(mutant->bytes > 0 && mutant->offset + mutant->bytes <= source_bytes);
        BUG_UNLESS(mutant->line >= 1 && mutant->nth >= 1);
        AUTO_FREE char *changed = mutant_apply(mutant, source);
        BUG_UNLESS(strcmp(changed, source) != 0);
    }
    check_repairs(source);
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("#define A \\\n 1\nconstexpr float R = 2.5e-1f; /* ( */ // {\n"
                   "template <int T> __global__ void k(const float *x, float *y, int M, int N) {\n"
                   "  int i = blockIdx.x * blockDim.x + threadIdx.y; double s = -INFINITY;\n"
                   "  if (i >= M || i < 0x10u) return;\n"
                   "  for (long j = 0; j < N; j += 32) s += x[i * N + j] * fmaxf(s, 1);\n"
                   "  for (int h = 16; h > 0; h /= 2) __syncthreads();\n"
                   "  float v = rsqrtf(s + eps); atomicAdd(&y[i], i ? (float)-s : fabsf(v));\n"
                   "  y[atomicAdd(y, 1)] = atomicCAS(y, 0, 1); atomicMax(y, 2); tile.sync();\n"
                   "}\n"
                   "void solve(int N) { dim3 g((N + T - 1) / T, N); k<2><<<g, 256>>>(N);\n"
                   "  k<<<(N + 255) / 256, dim3(8, 8)>>>(N); }\n");
    fuzz_seed_text("void f() { asm volatile(\"a\\\"(\" :: \"r\"(1'000)); g(R\"x()\")x\", ')'); }");
    fuzz_seed_text("void f() { a<b<c<d>>> e; for (;;) ; if (); min(); x = ? : ; k<<<>>>(); }");
    fuzz_seed_text("f() { ( ] }");
    fuzz_seed_text("R\"unclosed");
}
