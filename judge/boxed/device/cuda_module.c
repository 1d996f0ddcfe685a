// Modules on the cuda back end. Loading leaves nothing for later, so that no lazy load falls inside
// the clock, and keeps a copy of each variable, so that a reset need not load again.
#include <stdlib.h>

#include "base/memory.h"
#include "judge/boxed/device/cubin.h"
#include "judge/boxed/device/cuda_driver.h"

#define VARIABLES_MAX_BYTES (1 * GIB)

struct variable {
    CUdeviceptr address;
    size_t bytes;
};

struct device_module {
    struct device *device;
    CUmodule handle;
    struct variable *variables;
    size_t variable_count;
    size_t variable_bytes;
    CUdeviceptr first_values; // each variable's, end to end
};

static void add_up_variable(const struct cubin_symbol *symbol, void *context)
{
    size_t *total = context;
    if (!symbol->function && __builtin_add_overflow(*total, symbol->bytes, total)) {
        *total = SIZE_MAX;
    }
}

// Symbols that the driver does not know are device functions and shared arrays.
static void load_symbol(const struct cubin_symbol *symbol, void *context)
{
    struct device_module *module = context;
    struct cuda_device *cuda = cuda_of(module->device);
    CUfunction function = NULL;
    struct variable variable = {0};
    if (symbol->function) {
        if (cuda->cuModuleGetFunction(&function, module->handle, symbol->name) == CUDA_SUCCESS) {
            CUDA_CALL(module->device, cuFuncLoad, function);
        }
    } else if (cuda->cuModuleGetGlobal(&variable.address, &variable.bytes, module->handle,
                                       symbol->name) == CUDA_SUCCESS) {
        module->variables =
            memory_resize(module->variables, module->variable_count + 1, sizeof variable);
        module->variables[module->variable_count++] = variable;
        module->variable_bytes += variable.bytes;
    }
}

static void copy_variables(struct device *device, struct device_module *module, bool restore)
{
    CUdeviceptr kept = module->first_values;
    for (size_t i = 0; i < module->variable_count; i++) {
        const struct variable *variable = &module->variables[i];
        DEVICE_CALL(device, copy, restore ? variable->address : kept,
                    restore ? kept : variable->address, variable->bytes, NULL);
        kept += variable->bytes;
    }
}

bool cuda_module_load(struct device *device, const void *code, size_t bytes,
                      struct device_module **module, struct error *err)
{
    size_t variable_bytes = 0;
    if (!cubin_visit_symbols(code, bytes, add_up_variable, &variable_bytes)) {
        return error_set(err, ERROR_SYSTEM, "the compiler's device code is not a cubin");
    }
    if (variable_bytes > VARIABLES_MAX_BYTES) {
        return error_set(err, ERROR_TOO_LARGE, "its __device__ variables take more than %llu MiB",
                         VARIABLES_MAX_BYTES / MIB);
    }
    struct device_module *loaded = memory_new(1, sizeof *loaded);
    loaded->device = device;
    if (CUDA_CALL(device, cuModuleLoadData, &loaded->handle, code) &&
        cubin_visit_symbols(code, bytes, load_symbol, loaded) && loaded->variable_bytes &&
        CUDA_CALL(device, cuMemAlloc, &loaded->first_values, loaded->variable_bytes)) {
        copy_variables(device, loaded, false);
    }
    if (!device_finish(device, err)) {
        cuda_module_free(device, loaded);
        return false;
    }
    *module = loaded;
    return true;
}

void cuda_module_reset(struct device *device, struct device_module *module)
{
    copy_variables(device, module, true);
}

void cuda_module_free(struct device *device, struct device_module *module)
{
    if (module->first_values) {
        CUDA_CALL(device, cuMemFree, module->first_values);
    }
    if (module->handle) {
        CUDA_CALL(device, cuModuleUnload, module->handle);
    }
    free(module->variables);
    free(module);
}

bool cuda_variable_find(struct device *device, struct device_module *module, const char *name,
                        uint64_t *address, size_t *bytes)
{
    return cuda_of(device)->cuModuleGetGlobal((CUdeviceptr *)address, bytes, module->handle,
                                              name) == CUDA_SUCCESS;
}

bool cuda_kernel_find(struct device *device, struct device_module *module, const char *name,
                      struct device_kernel *kernel)
{
    struct cuda_device *cuda = cuda_of(device);
    CUfunction function = NULL;
    if (cuda->cuModuleGetFunction(&function, module->handle, name) != CUDA_SUCCESS) {
        return false;
    }
    *kernel = (struct device_kernel){.handle = function};
    struct kernel_info *info = &kernel->info;
    size_t offset = 0;
    size_t bytes = 0;
    while (cuda->cuFuncGetParamInfo(function, info->parameter_count, &offset, &bytes) ==
           CUDA_SUCCESS) {
        if (!kernel_info_add_parameter(info, offset, bytes)) {
            return false;
        }
    }
    const struct {
        int *value;
        CUfunction_attribute attribute;
    } wanted[] = {
        {&info->static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES},
        {&info->constant_bytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES},
        {&info->local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES},
        {&info->registers, CU_FUNC_ATTRIBUTE_NUM_REGS},
        {&info->max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
    };
    for (size_t i = 0; i < ARRAY_COUNT(wanted); i++) {
        CUDA_CALL(device, cuFuncGetAttribute, wanted[i].value, wanted[i].attribute, function);
    }
    return device->status == cudaSuccess;
}
