// A safetensors file. Every element of a tensor that is accepted lies inside it.
#include "catalogue/saved/safetensors.h"

#include <string.h>

#include "base/buffer.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_SAFETENSORS struct safetensors file = {0};
    struct error err = {0};
    if (!safetensors_open((const char *)data, bytes, &file, &err)) {
        BUG_UNLESS(err.message[0]);
        return 0;
    }
    const cJSON *member;
    cJSON_ArrayForEach (member, file.header) {
        struct tensor tensor;
        if (!safetensors_read(&file, member, &tensor, &err)) {
            continue;
        }
        BUG_UNLESS(tensor.data > data &&
                   tensor.data + tensor.elements * tensor.format.bytes <= data + bytes);
        for (uint64_t i = 0; i < tensor.elements; i++) {
            format_is_exact(&format_e4m3, tensor_value(&tensor, i));
        }
    }
    return 0;
}

static void seed(const char *header)
{
    AUTO_BUFFER struct buffer file = {0};
    buffer_append(&file, &(uint64_t){strlen(header)}, sizeof(uint64_t));
    buffer_printf(&file, "%s01234567", header);
    fuzz_seed(file.data, file.bytes);
}

void fuzz_make_seeds(void)
{
    seed("{\"x\":{\"dtype\":\"BF16\",\"shape\":[2,1],\"data_offsets\":[0,4]},"
         "\"y\":{\"dtype\":\"F8_E4M3\",\"shape\":[4],\"data_offsets\":[4,8]}}  ");
    seed("{\"__metadata__\":{},\"n\":{\"dtype\":\"I64\",\"shape\":[],\"data_offsets\":[0,8]}}");
    seed("{\"x\":{\"dtype\":\"F64\",\"shape\":[1e300,0],\"data_offsets\":[8,8]}}");
}
