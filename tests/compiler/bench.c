// bench_compiler FILE [ROUNDS]: the boxed compile of a solution against one plain nvcc build of it,
// in alternating rounds. Prints the medians of wall and processor time, and their ratios.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "tests/compiler/compiling.h"

#define MAX_ROUNDS 99

enum contender {
    PLAIN,
    BOXED,
    BOXED_WITH_ERROR,
    CONTENDER_COUNT
};

static double children_cpu_ms(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static void run_once(enum contender contender, const char *path, const char *source)
{
    if (contender == PLAIN) {
        AUTO_FREE char *library = string_format("/tmp/warpjudge-bench-%d.so", getpid());
        run_program((const char *[]){test_toolchain()->nvcc, "-O3", "-arch=sm_90a", "-shared",
                                     "-Xcompiler", "-fPIC", path, "-o", library, NULL});
        unlink(library);
        return;
    }
    AUTO_FREE char *text = string_format("%s\n%s", source, contender == BOXED ? "" : "int x = y;");
    struct compile_request request = request_for(text);
    request.device_code = DEVICE_CODE_CUBIN;
    AUTO_COMPILATION struct compilation built =
        compile_expecting(&request, contender == BOXED ? COMPILE_DONE : COMPILE_REJECTED);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

int main(int argc, char **argv)
{
    size_t rounds = argc > 2 ? strtoul(argv[2], NULL, 10) : 9;
    AUTO_BUFFER struct buffer source = {0};
    struct error err = {.message = "usage: bench_compiler FILE [ROUNDS, up to 99]"};
    if (argc < 2 || rounds < 1 || rounds > MAX_ROUNDS || !file_read(argv[1], &source, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    printf("CUDA %s, medians of %zu\n", test_toolchain()->version, rounds);
    double wall[CONTENDER_COUNT][MAX_ROUNDS];
    double cpu[CONTENDER_COUNT][MAX_ROUNDS];
    for (size_t round = 0; round < rounds; round++) {
        for (enum contender contender = 0; contender < CONTENDER_COUNT; contender++) {
            int64_t started_ms = clock_monotonic_ms();
            double cpu_before = children_cpu_ms();
            run_once(contender, argv[1], buffer_text(&source));
            wall[contender][round] = (double)(clock_monotonic_ms() - started_ms);
            cpu[contender][round] = children_cpu_ms() - cpu_before;
        }
    }
    static const char *const names[] = {"plain nvcc", "boxed", "boxed, with an error"};
    for (enum contender contender = 0; contender < CONTENDER_COUNT; contender++) {
        double wall_ms = median(wall[contender], rounds);
        double cpu_ms = median(cpu[contender], rounds);
        printf("%-22s wall %5.0f ms  %.2f    cpu %5.0f ms  %.2f\n", names[contender], wall_ms,
               wall_ms / median(wall[PLAIN], rounds), cpu_ms, cpu_ms / median(cpu[PLAIN], rounds));
    }
    return 0;
}
