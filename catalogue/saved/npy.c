// A file is a magic string, a version, the header's length, the header and the elements. The header
// is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#include "catalogue/saved/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES 6
#define MAX_HEADER_BYTES 10000 // as in numpy.load

// What follows the key and its colon, or "".
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), ": ") : "";
}

static bool read_format(const char *descr, struct tensor *tensor, struct error *err)
{
    const struct {
        const char *code;
        struct number_format format;
    } codes[] = {
        {"f8'", format_f64},
        {"f4'", format_f32},
        {"f2'", format_f16},
        {"i8'", {NUMBER_SIGNED, .bytes = 8}},
        {"i4'", {NUMBER_SIGNED, .bytes = 4}},
        {"i2'", {NUMBER_SIGNED, .bytes = 2}},
        {"i1'", {NUMBER_SIGNED, .bytes = 1}},
        {"u8'", {NUMBER_UNSIGNED, .bytes = 8}},
        {"u4'", {NUMBER_UNSIGNED, .bytes = 4}},
        {"u2'", {NUMBER_UNSIGNED, .bytes = 2}},
        {"u1'", {NUMBER_UNSIGNED, .bytes = 1}},
        {"b1'", {NUMBER_UNSIGNED, .bytes = 1}},
        // The types of ml_dtypes.
        {"V2'", {NUMBER_OPAQUE, .bytes = 2}},
        {"V1'", {NUMBER_OPAQUE, .bytes = 1}},
        {"f1'", {NUMBER_OPAQUE, .bytes = 1}},
    };
    bool is_plain = descr[0] == '\'' && descr[1] && strchr("<>|", descr[1]);
    for (size_t i = 0; is_plain && i < ARRAY_COUNT(codes); i++) {
        if (text_starts_with(descr + 2, codes[i].code)) {
            tensor->format = codes[i].format;
            tensor->big_endian = descr[1] == '>';
            return true;
        }
    }
    int shown = (int)strcspn(descr, ",");
    return error_set(err, ERROR_INVALID,
                     "its dtype, %.*s, is not a plain integer or float of up to 64 bits",
                     shown < 20 ? shown : 20, descr);
}

static bool read_shape(const char *tuple, struct tensor *tensor, struct error *err)
{
    const char *at = *tuple == '(' ? tuple + 1 : "";
    for (char *end; isdigit((unsigned char)*at); at = end + strspn(end, ", ")) {
        if (!tensor_add_dimension(tensor, (double)strtoull(at, &end, 10), err)) {
            return false;
        }
    }
    return *at == ')' || error_set(err, ERROR_INVALID, "its header gives no shape");
}

bool npy_parse(const char *data, size_t bytes, struct tensor *tensor, struct error *err)
{
    *tensor = (struct tensor){0};
    if (bytes < MAGIC_BYTES + 6 || memcmp(data, MAGIC, MAGIC_BYTES) != 0) {
        return error_set(err, ERROR_INVALID, "it is not a file that numpy.save wrote");
    }
    unsigned char version = data[MAGIC_BYTES];
    if (version < 1 || version > 3) {
        return error_set(err, ERROR_INVALID, "it is in version %d of the .npy format, not 1 to 3",
                         version);
    }
    size_t start = MAGIC_BYTES + (version == 1 ? 4 : 6);
    size_t header_bytes = 0;
    for (size_t i = start; i-- > MAGIC_BYTES + 2;) {
        header_bytes = header_bytes << 8 | (unsigned char)data[i];
    }
    if (header_bytes > MAX_HEADER_BYTES || header_bytes > bytes - start) {
        return error_set(err, ERROR_INVALID, "its header is cut short, or too long");
    }
    AUTO_FREE char *header = text_from_bytes(data + start, header_bytes);
    start += header_bytes;
    tensor->column_major = text_starts_with(value_of(header, "'fortran_order'"), "True");
    return read_format(value_of(header, "'descr'"), tensor, err) &&
           read_shape(value_of(header, "'shape'"), tensor, err) &&
           tensor_set_data(tensor, data + start, bytes - start, err);
}
