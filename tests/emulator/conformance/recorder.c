// Runs probes on a GPU. Usage: recorder RECORDED.cubin < probes > results
//
// A line of input is a bound, a tab and a probe. The output adds a tab and either the hash of the
// results, where the bound is "exact", or samples of them. A probe that the driver refuses is not
// PTX; it is named on standard error and left out.
#include <cuda.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "tests/emulator/conformance/probe.h"

#define CHECK(call) BUG_UNLESS((call) == CUDA_SUCCESS)

static struct probe_inputs inputs;
static struct probe_outputs outputs;

static bool run_probe(const char *probe, CUmodule kernels, CUdeviceptr buffers[2])
{
    CUmodule module = kernels;
    if (!probe_is_kernel(probe)) {
        AUTO_BUFFER struct buffer ptx = {0};
        probe_write_module(probe, &ptx);
        if (cuModuleLoadData(&module, ptx.data) != CUDA_SUCCESS) {
            return false;
        }
    }
    CUfunction kernel = NULL;
    CHECK(cuModuleGetFunction(&kernel, module, module == kernels ? probe : "probe"));
    CHECK(cuMemsetD8(buffers[1], 0, sizeof outputs));
    CHECK(cuLaunchKernel(kernel, PROBE_BLOCKS, 1, 1, PROBE_BLOCK_THREADS, 1, 1, 0, NULL,
                         (void *[]){&buffers[0], &buffers[1]}, NULL));
    CHECK(cuMemcpyDtoH(&outputs, buffers[1], sizeof outputs));
    return true;
}

static void print_results(const char *line)
{
    printf("%s\t", line);
    if (strncmp(line, "exact\t", 6) == 0) {
        printf("%" PRIx64 "\n", probe_hash(&outputs));
        return;
    }
    for (int i = 0; i < PROBE_SAMPLES; i++) {
        printf("%" PRIx64 "%c", outputs.words[probe_sampled_thread(i)],
               i + 1 < PROBE_SAMPLES ? ' ' : '\n');
    }
}

int main(int argc, char **argv)
{
    BUG_UNLESS(argc == 2);
    CUcontext context = NULL;
    CUmodule kernels = NULL;
    CUdeviceptr buffers[2];
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoad(&kernels, argv[1]));
    CHECK(cuMemAlloc(&buffers[0], sizeof inputs));
    CHECK(cuMemAlloc(&buffers[1], sizeof outputs));
    probe_fill(&inputs);
    CHECK(cuMemcpyHtoD(buffers[0], &inputs, sizeof inputs));
    for (char line[1024]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        line[strcspn(line, "\n")] = '\0';
        const char *tab = strchr(line, '\t');
        BUG_UNLESS(tab);
        if (run_probe(tab + 1, kernels, buffers)) {
            probe_dump(tab + 1, &outputs);
            print_results(line);
        } else {
            fprintf(stderr, "not PTX: %s\n", tab + 1);
        }
    }
    return 0;
}
