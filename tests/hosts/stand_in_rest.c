// Every function of the driver's that stand_in.c does not define succeeds, and does nothing.
#include "judge/boxed/device/cuda_driver.h"

__attribute__((used)) static CUresult succeed(void)
{
    return CUDA_SUCCESS;
}

#define QUOTE(name) #name
#define SUCCEEDS(name) __asm__(".weak " QUOTE(name) "\n.set " QUOTE(name) ", succeed");
DRIVER_FUNCTIONS(SUCCEEDS)
