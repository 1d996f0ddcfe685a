// A file is the header's length in 8 bytes, the header and the tensors' elements. The header is
// JSON: {"x": {"dtype": "BF16", "shape": [2, 3], "data_offsets": [0, 12]}}
#include "catalogue/saved/safetensors.h"

#include <math.h>
#include <string.h>

#define LENGTH_BYTES 8
#define MAX_HEADER_BYTES MIB

bool safetensors_open(const char *data, size_t bytes, struct safetensors *file, struct error *err)
{
    *file = (struct safetensors){0};
    if (bytes <= LENGTH_BYTES || data[LENGTH_BYTES] != '{') {
        return error_set(err, ERROR_INVALID, "it is not a file that safetensors' save_file wrote");
    }
    uint64_t header_bytes = 0;
    for (size_t i = LENGTH_BYTES; i-- > 0;) {
        header_bytes = header_bytes << 8 | (unsigned char)data[i];
    }
    if (header_bytes > MAX_HEADER_BYTES || header_bytes > bytes - LENGTH_BYTES) {
        return error_set(err, ERROR_INVALID, "its header is cut short, or too long");
    }
    if (!json_parse(data + LENGTH_BYTES, header_bytes, &file->header, err)) {
        return error_prefix(err, "its header");
    }
    cJSON_DeleteItemFromObjectCaseSensitive(file->header, "__metadata__");
    file->data = data + LENGTH_BYTES + header_bytes;
    file->bytes = bytes - LENGTH_BYTES - header_bytes;
    return true;
}

void safetensors_free(struct safetensors *file)
{
    json_free_at(&file->header);
}

static bool read_format(const char *dtype, struct tensor *tensor, struct error *err)
{
    const struct {
        const char *name;
        struct number_format format;
    } dtypes[] = {
        {"F64", format_f64},
        {"F32", format_f32},
        {"F16", format_f16},
        {"BF16", format_bf16},
        {"F8_E4M3", format_e4m3},
        {"F8_E5M2", format_e5m2},
        {"I64", {NUMBER_SIGNED, .bytes = 8}},
        {"I32", {NUMBER_SIGNED, .bytes = 4}},
        {"I16", {NUMBER_SIGNED, .bytes = 2}},
        {"I8", {NUMBER_SIGNED, .bytes = 1}},
        {"U64", {NUMBER_UNSIGNED, .bytes = 8}},
        {"U32", {NUMBER_UNSIGNED, .bytes = 4}},
        {"U16", {NUMBER_UNSIGNED, .bytes = 2}},
        {"U8", {NUMBER_UNSIGNED, .bytes = 1}},
        {"BOOL", {NUMBER_UNSIGNED, .bytes = 1}},
    };
    for (size_t i = 0; i < ARRAY_COUNT(dtypes); i++) {
        if (strcmp(dtype, dtypes[i].name) == 0) {
            tensor->format = dtypes[i].format;
            return true;
        }
    }
    return error_set(err, ERROR_INVALID, "its dtype, \"%.20s\", is one that no argument can have",
                     dtype);
}

bool safetensors_read(const struct safetensors *file, const cJSON *member, struct tensor *tensor,
                      struct error *err)
{
    *tensor = (struct tensor){0};
    const cJSON *shape = json_member(member, "shape");
    if (!cJSON_IsArray(shape)) {
        return error_set(err, ERROR_INVALID, "the header gives it no shape");
    }
    const cJSON *length;
    cJSON_ArrayForEach (length, shape) {
        if (!tensor_add_dimension(tensor, cJSON_GetNumberValue(length), err)) {
            return false;
        }
    }
    const cJSON *offsets = json_member(member, "data_offsets");
    double begin = cJSON_GetNumberValue(cJSON_GetArrayItem(offsets, 0));
    double end = cJSON_GetNumberValue(cJSON_GetArrayItem(offsets, 1));
    if (!(0 <= begin && begin <= end && end <= (double)file->bytes) || begin != floor(begin)) {
        return error_set(err, ERROR_INVALID, "it lies outside the file, which may be cut short");
    }
    return read_format(json_string_or(member, "dtype", ""), tensor, err) &&
           tensor_set_data(tensor, file->data + (size_t)begin, (size_t)(end - begin), err);
}
