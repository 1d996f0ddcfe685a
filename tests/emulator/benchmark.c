// Tiled matmul on one of the emulator's threads, against the plain C loop at -O2. Each figure is
// the least processor time of several runs, so that other work on the machine hardly moves it.
// Takes the kernel's PTX file, and prints lines of a side and the two times in milliseconds.
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "tests/emulator/random.h"
#include "tests/emulator/rig.h"

#define RUNS 5
#define TILE 16

static double processor_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

__attribute__((noinline)) static void multiply(const float *a, const float *b, float *c, int n)
{
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[row * n + k] * b[k * n + column];
            }
            c[row * n + column] = sum;
        }
    }
}

static void compare(const char *ptx, int n)
{
    AUTO_RIG struct rig rig = rig_new(1);
    struct error err;
    BUG_UNLESS(rig_load_text(&rig, ptx, &err));
    size_t bytes = sizeof(float) * n * n;
    float *a = rig_buffer(&rig, "A", bytes);
    float *b = rig_buffer(&rig, "B", bytes);
    float *emulated = rig_buffer(&rig, "C", bytes);
    float *plain = rig_buffer(&rig, "plain", bytes);
    uint64_t seed = 1;
    for (int i = 0; i < n * n; i++) {
        a[i] = (float)(random_next(&seed) % 16);
        b[i] = (float)(random_next(&seed) % 16);
    }
    uint32_t tiles = (n + TILE - 1) / TILE;
    struct rig_launch launch = {"matmul",
                                {tiles, tiles},
                                {TILE, TILE},
                                .arguments = {ADDRESS(a), ADDRESS(b), ADDRESS(emulated), n}};
    double plain_ms = 1e9;
    double emulated_ms = 1e9;
    for (int run = 0; run < RUNS; run++) {
        double start = processor_ms();
        multiply(a, b, plain, n);
        double middle = processor_ms();
        BUG_UNLESS(rig_run(&rig, launch) == EMULATOR_NO_FAULT);
        double end = processor_ms();
        plain_ms = middle - start < plain_ms ? middle - start : plain_ms;
        emulated_ms = end - middle < emulated_ms ? end - middle : emulated_ms;
    }
    BUG_UNLESS(memcmp(emulated, plain, bytes) == 0);
    printf("%d %.3f %.3f\n", n, plain_ms, emulated_ms);
}

int main(int argc, char **argv)
{
    AUTO_BUFFER struct buffer ptx = {0};
    struct error err;
    if (argc != 2 || !file_read(argv[1], &ptx, &err)) {
        fprintf(stderr, "%s\n", argc != 2 ? "usage: bench_emulator PTX_FILE" : err.message);
        return 2;
    }
    compare(buffer_text(&ptx), 128);
    compare(buffer_text(&ptx), 500);
    return 0;
}
