// A .npy file. Every element of one that is accepted lies inside it.
#include "catalogue/saved/npy.h"

#include <string.h>

#include "base/buffer.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct tensor tensor;
    struct error err = {0};
    if (!npy_parse((const char *)data, bytes, &tensor, &err)) {
        BUG_UNLESS(err.message[0]);
        return 0;
    }
    BUG_UNLESS(tensor.data + tensor.elements * tensor.format.bytes == data + bytes);
    for (uint64_t i = 0; i < tensor.elements; i++) {
        format_is_exact(&format_bf16, tensor_value(&tensor, i));
    }
    return 0;
}

static void seed(int version, const char *descr, const char *order, const char *shape)
{
    AUTO_FREE char *header =
        string_format("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape);
    AUTO_BUFFER struct buffer file = {0};
    buffer_printf(&file, "\x93NUMPY%c%c%c", version, 0, (int)strlen(header));
    buffer_append(&file, "\0\0\0", version == 1 ? 1 : 3);
    buffer_printf(&file, "%s01234567", header);
    fuzz_seed(file.data, file.bytes);
}

void fuzz_make_seeds(void)
{
    seed(1, "<f4", "False", "(2,)");
    seed(2, ">i2", "True", "(2, 1, 2)");
    seed(3, "<f8", "False", "()");
    seed(1, "|V1", "False", "(18446744073709551615, 0)");
}
