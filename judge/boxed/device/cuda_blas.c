// cuBLAS on the cuda back end, for baselines. It is loaded when first needed, and works in the
// executor's own context and streams, so the same clock times it.
#include <dlfcn.h>

#include "base/memory.h"
#include "judge/boxed/device/cuda_driver.h"

#define DEFAULT_ALGORITHM (-1)
#define PROPERTY_COUNT 3 // MAJOR_VERSION, MINOR_VERSION and PATCH_LEVEL

struct cuda_blas {
    void *handle;
    int (*create)(void **handle);
    int (*get_property)(int property, int *value);
    int (*set_stream)(void *handle, struct device_stream *stream);
    int (*gemm)(void *, int, int, int, int, int, const float *, uint64_t, int, int, uint64_t, int,
                int, const float *, uint64_t, int, int, int, int);
    int (*gemm_batched)(void *, int, int, int, int, int, const float *, uint64_t, int, int, int64_t,
                        uint64_t, int, int, int64_t, const float *, uint64_t, int, int, int64_t,
                        int, int, int);
    int (*geam)(void *, int, int, int, int, const float *, uint64_t, int, const float *, uint64_t,
                int, uint64_t, int);
};

static bool load(struct cuda_blas *blas, struct error *err)
{
    void *library = dlopen("libcublas.so", RTLD_NOW);
    if (!library) {
        return error_set(err, ERROR_UNSUPPORTED, "%s", dlerror());
    }
    blas->create = dlsym(library, "cublasCreate_v2");
    blas->get_property = dlsym(library, "cublasGetProperty");
    blas->set_stream = dlsym(library, "cublasSetStream_v2");
    blas->gemm = dlsym(library, "cublasGemmEx");
    blas->gemm_batched = dlsym(library, "cublasGemmStridedBatchedEx");
    blas->geam = dlsym(library, "cublasSgeam");
    if (!blas->create || !blas->get_property || !blas->set_stream || !blas->gemm ||
        !blas->gemm_batched || !blas->geam) {
        return error_set(err, ERROR_UNSUPPORTED, "libcublas.so lacks a function");
    }
    int status = blas->create(&blas->handle);
    return status == 0 ||
           error_set(err, ERROR_UNSUPPORTED, "cublasCreate failed with status %d", status);
}

bool cuda_blas_open(struct device *device, int version[3], struct error *err)
{
    struct cuda_device *cuda = cuda_of(device);
    if (!cuda->blas) {
        AUTO_FREE struct cuda_blas *blas = memory_new(1, sizeof *blas);
        if (!load(blas, err)) {
            return false;
        }
        cuda->blas = TAKE(blas);
    }
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        cuda->blas->get_property(i, &version[i]);
    }
    return true;
}

static int perform(const struct cuda_blas *blas, const struct blas_call *call)
{
    const struct blas_matrix *a = &call->a;
    const struct blas_matrix *b = &call->b;
    const struct blas_matrix *c = &call->c;
    if (call->routine == BLAS_GEAM) {
        return blas->geam(blas->handle, a->operation, b->operation, call->m, call->n, &call->alpha,
                          a->address, a->leading, &call->beta, b->address, b->leading, c->address,
                          c->leading);
    }
    if (!call->batch) {
        return blas->gemm(blas->handle, a->operation, b->operation, call->m, call->n, call->k,
                          &call->alpha, a->address, a->type, a->leading, b->address, b->type,
                          b->leading, &call->beta, c->address, c->type, c->leading,
                          call->computation, DEFAULT_ALGORITHM);
    }
    return blas->gemm_batched(blas->handle, a->operation, b->operation, call->m, call->n, call->k,
                              &call->alpha, a->address, a->type, a->leading, a->batch_stride,
                              b->address, b->type, b->leading, b->batch_stride, &call->beta,
                              c->address, c->type, c->leading, c->batch_stride, call->batch,
                              call->computation, DEFAULT_ALGORITHM);
}

void cuda_blas_call(struct device *device, const struct blas_call *call,
                    struct device_stream *stream)
{
    const struct cuda_blas *blas = cuda_of(device)->blas;
    int status = blas->set_stream(blas->handle, stream) ?: perform(blas, call);
    if (status != 0) {
        device_fail(device, cudaErrorUnknown, "A cuBLAS call failed with status %d.", status);
    }
}
