#include "catalogue/saved/saved_case.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/cases.h"
#include "catalogue/saved/npy.h"
#include "catalogue/saved/safetensors.h"
#include "catalogue/scalar.h"

// An argument's value before the call, which for an output is not saved, and after it.
enum side {
    BEFORE,
    AFTER,
    SIDES
};

struct reading {
    const struct problem *problem;
    char *path;
    struct safetensors file; // with no header where the case is a folder
    struct buffer contents[SIDES * PROBLEM_MAX_ARGUMENTS];
    size_t file_count;
    size_t total_bytes;
    struct tensor tensors[PROBLEM_MAX_ARGUMENTS][SIDES]; // with no data where there is none
};

static void reading_free(struct reading *reading)
{
    free(reading->path);
    safetensors_free(&reading->file);
    for (size_t i = 0; i < reading->file_count; i++) {
        buffer_free(&reading->contents[i]);
    }
}

void saved_case_free(struct saved_case *saved)
{
    for (size_t i = 0; i < PROBLEM_MAX_ARGUMENTS; i++) {
        free(saved->inputs[i]);
        free(saved->outputs[i]);
    }
}

static bool has_side(const struct argument *argument, enum side side)
{
    return side == AFTER ? argument_is_written(argument) : argument->role != ROLE_OUTPUT;
}

static char *tensor_name(const struct argument *argument, enum side side)
{
    bool second = side == AFTER && argument->role == ROLE_IN_PLACE;
    return string_format("%s%s", argument->name, second ? "_out" : "");
}

static bool read_file(struct reading *reading, const char *path, const struct buffer **read,
                      struct error *err)
{
    struct buffer *contents = &reading->contents[reading->file_count++];
    contents->limit_bytes = SAVED_CASE_MAX_BYTES;
    *read = contents;
    if (!file_read(path, contents, err) && err->kind != ERROR_TOO_LARGE) {
        return false;
    }
    reading->total_bytes += contents->bytes + contents->overflowed;
    return reading->total_bytes <= SAVED_CASE_MAX_BYTES ||
           error_set(err, ERROR_TOO_LARGE, "a saved case can have %llu MiB: save smaller sizes",
                     SAVED_CASE_MAX_BYTES / MIB);
}

static bool open_case(struct reading *reading, struct error *err)
{
    struct stat status;
    if (stat(reading->path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return true;
    }
    const char *suffix = strrchr(reading->path, '.') ?: "";
    if (strcmp(suffix, ".safetensors") != 0) {
        return error_set(err, ERROR_INVALID,
                         "a saved case is a .safetensors file, or a folder with an .npy file for "
                         "each argument%s",
                         strcmp(suffix, ".npz") == 0 ? ". Unzip this file into such a folder" : "");
    }
    const struct buffer *contents;
    return read_file(reading, reading->path, &contents, err) &&
           safetensors_open(buffer_text(contents), contents->bytes, &reading->file, err);
}

// Leaves *tensor alone where the case has none of that name.
static bool find_tensor(struct reading *reading, const char *name, struct tensor *tensor,
                        struct error *err)
{
    if (reading->file.header) {
        const cJSON *member = json_member(reading->file.header, name);
        return !member || safetensors_read(&reading->file, member, tensor, err) ||
               error_prefix(err, "%s", name);
    }
    AUTO_FREE char *path = string_format("%s/%s.npy", reading->path, name);
    const struct buffer *contents;
    if (!read_file(reading, path, &contents, err)) {
        return err->kind == ERROR_NOT_FOUND;
    }
    return npy_parse(buffer_text(contents), contents->bytes, tensor, err) ||
           error_prefix(err, "%s.npy", name);
}

static bool refuse_missing(const struct reading *reading, const char *name, const char *what,
                           struct error *err)
{
    return error_set(err, ERROR_INVALID, "%s%s is missing: save %s under that name", name,
                     reading->file.header ? "" : ".npy", what);
}

// Leading dimensions that the argument lacks are taken as one, such as [batch, tokens] as rows.
static void fold_dimensions(struct tensor *tensor, size_t dimensions)
{
    while (tensor->dimensions > dimensions) {
        tensor->shape[1] *= tensor->shape[0];
        memmove(tensor->shape, tensor->shape + 1, --tensor->dimensions * sizeof *tensor->shape);
    }
}

static bool find_tensors(struct reading *reading, struct error *err)
{
    for (size_t i = 0; i < reading->problem->argument_count; i++) {
        const struct argument *argument = &reading->problem->arguments[i];
        for (enum side side = 0; side < SIDES; side++) {
            if (!has_side(argument, side)) {
                continue;
            }
            struct tensor *tensor = &reading->tensors[i][side];
            AUTO_FREE char *name = tensor_name(argument, side);
            if (!find_tensor(reading, name, tensor, err)) {
                return false;
            }
            if (!tensor->data && argument_is_array(argument)) {
                return refuse_missing(reading, name, side == AFTER ? "the answer" : "the input",
                                      err);
            }
        }
    }
    return true;
}

// The length of a dimension that is just this size, or NaN.
static double size_from_shapes(const struct reading *reading, const char *size)
{
    for (size_t i = 0; i < reading->problem->argument_count; i++) {
        const struct argument *argument = &reading->problem->arguments[i];
        if (!argument_is_array(argument)) {
            continue;
        }
        struct tensor tensor = reading->tensors[i][has_side(argument, BEFORE) ? BEFORE : AFTER];
        fold_dimensions(&tensor, argument->rules->dimensions);
        for (size_t d = 0;
             tensor.dimensions == argument->rules->dimensions && d < tensor.dimensions; d++) {
            if (strcmp(formula_text(argument->rules->shape[d]), size) == 0) {
                return (double)tensor.shape[d];
            }
        }
    }
    return NAN;
}

// What the problem leaves no choice about, or NaN.
static double implied_scalar(const struct argument *argument, const double *scalars)
{
    struct scalar_range range;
    if (argument->rules->value) {
        return formula_evaluate(argument->rules->value, scalars);
    }
    return scalar_range(argument, scalars, &range, &(struct error){0}) && range.least == range.most
               ? range.least
               : NAN;
}

static bool read_scalar(const struct reading *reading, size_t index, double *scalars,
                        struct error *err)
{
    const struct argument *argument = &reading->problem->arguments[index];
    const struct tensor *tensor = &reading->tensors[index][BEFORE];
    if (tensor->data && tensor->elements != 1) {
        return error_set(err, ERROR_INVALID, "%s must be one number", argument->name);
    }
    double value =
        tensor->data ? tensor_value(tensor, 0) : size_from_shapes(reading, argument->name);
    scalars[index] = isnan(value) && !tensor->data ? implied_scalar(argument, scalars) : value;
    if (isnan(scalars[index])) {
        return refuse_missing(reading, argument->name, "the scalar", err);
    }
    const struct element_info *type = element_describe(argument->type);
    return element_holds(type, scalars[index]) ||
           error_set(err, ERROR_INVALID, "%s is %.16g, which is no %s", argument->name,
                     scalars[index], type->name);
}

static char *shape_text(const uint64_t *shape, size_t dimensions)
{
    struct buffer text = {0};
    for (size_t i = 0; i < dimensions; i++) {
        buffer_printf(&text, "%s%" PRIu64, i ? ", " : "", shape[i]);
    }
    return buffer_take(&text);
}

static bool check_shape(const struct tensor *tensor, const struct instance_argument *array,
                        struct error *err)
{
    struct tensor folded = *tensor;
    fold_dimensions(&folded, array->dimensions);
    if (folded.dimensions < array->dimensions
            ? folded.elements == array->elements
            : memcmp(folded.shape, array->shape, array->dimensions * sizeof *array->shape) == 0) {
        return true;
    }
    AUTO_FREE char *found = shape_text(tensor->shape, tensor->dimensions);
    AUTO_FREE char *wanted = shape_text(array->shape, array->dimensions);
    return error_set(err, ERROR_INVALID, "it is saved as [%s], but its \"shape\" gives [%s]", found,
                     wanted);
}

// The types that NumPy lacks, or that its default would be rounded too coarsely to.
static const struct number_format *const narrow_formats[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_HALF] = &format_f16,
    [ELEMENT_BFLOAT16] = &format_bf16,
    [ELEMENT_FP8_E4M3] = &format_e4m3,
    [ELEMENT_FP8_E5M2] = &format_e5m2,
};

static bool read_values(struct tensor tensor, const struct argument *argument, enum side side,
                        double **values, struct error *err)
{
    const struct element_info *type = element_describe(argument->type);
    const struct number_format *narrow = narrow_formats[argument->type];
    if (narrow && tensor.format.kind != NUMBER_FLOAT && tensor.format.bytes == narrow->bytes) {
        tensor.format = *narrow;
    } else if (tensor.format.kind == NUMBER_OPAQUE) {
        return error_set(err, ERROR_INVALID,
                         "the file does not say what its %zu-bit elements are, and they cannot be "
                         "of type %s. Save it as float32",
                         8 * tensor.format.bytes, type->name);
    }
    *values = memory_new(tensor.elements, sizeof **values);
    for (uint64_t i = 0; i < tensor.elements; i++) {
        double value = (*values)[i] = tensor_value(&tensor, i);
        if (!element_holds(type, value)) {
            return error_set(err, ERROR_INVALID, "element %" PRIu64 " is %.9g, which is no %s", i,
                             value, type->name);
        }
        if (side == BEFORE && narrow && !format_is_exact(narrow, value)) {
            return error_set(err, ERROR_INVALID,
                             "element %" PRIu64 " is %.9g, which %s cannot hold exactly. Round the "
                             "inputs to their type before you call your function",
                             i, value, type->name);
        }
    }
    return true;
}

static bool read_arrays(const struct reading *reading, const struct instance *instance,
                        struct saved_case *saved, struct error *err)
{
    for (size_t i = 0; i < reading->problem->argument_count; i++) {
        const struct argument *argument = &reading->problem->arguments[i];
        for (enum side side = 0; argument_is_array(argument) && side < SIDES; side++) {
            const struct tensor *tensor = &reading->tensors[i][side];
            double **values = side == BEFORE ? &saved->inputs[i] : &saved->outputs[i];
            if (tensor->data && (!check_shape(tensor, &instance->arguments[i], err) ||
                                 !read_values(*tensor, argument, side, values, err))) {
                AUTO_FREE char *name = tensor_name(argument, side);
                return error_prefix(err, "%s", name);
            }
        }
    }
    return true;
}

bool saved_case_read(const struct problem *problem, const char *name, struct saved_case *saved,
                     struct error *err)
{
    *saved = (struct saved_case){.chosen = case_blank(CASE_EDGE)};
    CLEANUP(reading_free)
    struct reading reading = {
        problem, .path = string_format("%s/" SAVED_FOLDER "/%s", problem->folder, name)};
    bool read = open_case(&reading, err) && find_tensors(&reading, err);
    for (size_t i = 0; read && i < problem->details->scalar_count; i++) {
        read = read_scalar(&reading, problem->details->scalar_order[i], saved->chosen.scalars, err);
    }
    struct case_measures measures;
    return read && case_measure(problem, &saved->chosen, &measures, err) &&
           read_arrays(&reading, &measures.instance, saved, err);
}
