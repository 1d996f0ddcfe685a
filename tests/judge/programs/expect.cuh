// The tests put this ahead of each program here. For plain nvcc, pass `-include expect.cuh`.
#include <cstdio>

static int failures;
#define EXPECT(value, wanted)                                                                      \
    do {                                                                                           \
        long long got = (long long)(value);                                                        \
        if (got != (long long)(wanted)) {                                                          \
            printf("line %d: %s is %lld, not %s\n", __LINE__, #value, got, #wanted);               \
            failures++;                                                                            \
        }                                                                                          \
    } while (0)
#define OK(call) EXPECT(call, cudaSuccess)
#define FAILS(call, error)                                                                         \
    EXPECT(call, error);                                                                           \
    EXPECT(cudaGetLastError(), error)

static int summary()
{
    printf("%d failures\n", failures);
    return failures;
}
