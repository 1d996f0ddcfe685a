// The search of toolchain.h as a program, for scripts/find-toolchain, which says what it prints.
#include <stdio.h>

#include "base/memory.h"
#include "host/gpus.h"
#include "host/toolchain.h"

int main(int argc, char **argv)
{
    BUG_UNLESS(argc == 2 || argc == 3);
    AUTO_FREE char *own = string_format("%s/.toolkit", argv[1]);
    struct toolchain_host host = toolchain_this_host(own);
    struct target target = gpus_survey();
    struct toolchain toolchain;
    struct toolchain_lack lack;
    struct error err;
    if (toolchain_search(&host, &target, &toolchain, &lack, &err)) {
        if (argc == 2) {
            printf("nvcc %s\n", toolchain.nvcc);
        } else if (toolchain.clashes_with_glibc) {
            printf("-ccbin %s -I%s/host/glibc\n", toolchain.host_compiler, argv[1]);
        } else {
            printf("-ccbin %s\n", toolchain.host_compiler);
        }
    } else if (lack.release) {
        printf("toolkit %d.%d\n", VERSION_PARTS(lack.release));
    } else if (lack.gcc) {
        printf("compiler g++-%d\n", lack.gcc);
    } else {
        printf("error %s\n", err.message);
    }
    return 0;
}
