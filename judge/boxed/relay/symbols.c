// The kernels and variables that nvcc's generated code registers when the library loads. The device
// code in the library is ignored: the executor has the compiler's own copy.
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/memory.h"
#include "judge/boxed/relay/private.h"
#include "judge/boxed/relay/relay.h"

struct symbol_table {
    struct relay_symbol *symbols;
    size_t count;
};

static struct symbol_table kernels;
static struct symbol_table variables;
static pthread_mutex_t first_use = PTHREAD_MUTEX_INITIALIZER;

static struct relay_symbol *add(struct symbol_table *table, const void *host, const char *name)
{
    table->symbols = memory_resize(table->symbols, table->count + 1, sizeof *table->symbols);
    table->symbols[table->count++] = (struct relay_symbol){.host = host, .name = name};
    return &table->symbols[table->count - 1];
}

static void ask_executor(struct relay_symbol *symbol, enum relay_call call)
{
    struct relay_exchange exchange = {0};
    if (call == RELAY_KERNEL_FIND) {
        symbol->kernel = memory_new(1, sizeof *symbol->kernel);
        exchange.answer_payload = symbol->kernel;
        exchange.answer_payload_bytes = sizeof *symbol->kernel;
    }
    symbol->found = relay_send_name(call, symbol->name, &exchange) == cudaSuccess;
    symbol->value = exchange.answer.value;
    symbol->bytes = exchange.answer.bytes;
}

static struct relay_symbol *find(struct symbol_table *table, const void *host, enum relay_call call)
{
    for (size_t i = 0; i < table->count; i++) {
        struct relay_symbol *symbol = &table->symbols[i];
        if (symbol->host == host) {
            pthread_mutex_lock(&first_use);
            if (!symbol->found) {
                ask_executor(symbol, call);
            }
            pthread_mutex_unlock(&first_use);
            return symbol->found ? symbol : NULL;
        }
    }
    return NULL;
}

struct relay_symbol *relay_kernel_find(const void *host)
{
    return find(&kernels, host, RELAY_KERNEL_FIND);
}

struct relay_symbol *relay_variable_find(const void *host)
{
    return find(&variables, host, RELAY_VARIABLE_FIND);
}

static bool is_unmapped(uint64_t address)
{
    unsigned char resident = 0;
    return mincore((void *)(address - address % getpagesize()), 1, &resident) != 0;
}

bool relay_is_on_device(const void *pointer)
{
    uint64_t address = (uintptr_t)pointer;
    // A GPU's driver puts variables where it likes.
    for (size_t i = 0; i < variables.count; i++) {
        if (address - variables.symbols[i].value < variables.symbols[i].bytes) {
            return true;
        }
    }
    return address_is_device(address) || address_is_host_shared(address) ||
           (relay_memory_is_separate() && is_unmapped(address));
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

void **__cudaRegisterFatBinary(void *binary)
{
    static void *handle;
    return &handle;
}

void __cudaRegisterFatBinaryEnd(void **handle)
{
}

void __cudaUnregisterFatBinary(void **handle)
{
}

void __cudaRegisterFunction(void **handle, const char *host, char *device, const char *name,
                            int thread_limit, uint3 *tid, uint3 *bid, dim3 *block, dim3 *grid,
                            int *warp_size)
{
    add(&kernels, host, name);
}

void __cudaRegisterVar(void **handle, char *host, char *device, const char *name, int external,
                       size_t bytes, int constant, int global)
{
    add(&variables, host, name);
}

// Host code reaches the variable through `*host`, and names it to the runtime by that address.
void __cudaRegisterManagedVar(void **handle, void **host, char *device, const char *name,
                              int external, size_t bytes, int constant, int global)
{
    struct relay_symbol *variable = add(&variables, NULL, name);
    ask_executor(variable, RELAY_VARIABLE_SHARE);
    variable->host = *host = (void *)variable->value;
}

char __cudaInitModule(void **handle)
{
    return true;
}

void __cudaRegisterLinkedBinary_warpjudge(void (*register_all)(void **), void *binary, void *id,
                                          void (*keep)(void *))
{
    register_all(__cudaRegisterFatBinary(binary));
}
