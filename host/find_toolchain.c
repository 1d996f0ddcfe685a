// The search of toolchain.h as a program, for scripts/find-toolchain, which says what it prints.
#include <stdio.h>

#include "host/gpus.h"
#include "host/toolchain.h"

int main(int argc, char **argv)
{
    BUG_UNLESS(argc == 2);
    struct toolchain_host host = toolchain_this_host(argv[1]);
    struct target target = gpus_survey();
    struct toolchain toolchain;
    struct toolchain_lack lack;
    struct error err;
    if (toolchain_search(&host, &target, &toolchain, &lack, &err)) {
        printf("nvcc %s\n", toolchain.nvcc);
    } else if (lack.release) {
        printf("toolkit %d.%d\n", VERSION_PARTS(lack.release));
    } else if (lack.gcc) {
        printf("compiler g++-%d\n", lack.gcc);
    } else {
        printf("error %s\n", err.message);
    }
    return 0;
}
