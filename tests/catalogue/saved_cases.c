// The files here were written by NumPy and PyTorch themselves: see tensors/write.py.
#include <glob.h>
#include <math.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/saved/npy.h"
#include "catalogue/saved/safetensors.h"
#include "catalogue/saved/saved_case.h"
#include "tests/catalogue/fixture.h"

#define TENSORS "tests/catalogue/tensors/"
#define NUMPY_CASE "tests/catalogue/problems/add-norm-fp8/saved/numpy/"

static struct error err;

static struct buffer contents_of(const char *path)
{
    struct buffer contents = {0};
    assert_ok(file_read(path, &contents, &err), err);
    return contents;
}

static void every_dtype_reads_as_pytorch_reads_it(NO_STATE)
{
    AUTO_BUFFER struct buffer contents = contents_of(TENSORS "dtypes.safetensors");
    AUTO_SAFETENSORS struct safetensors file = {0};
    assert_ok(safetensors_open(contents.data, contents.bytes, &file, &err), err);
    int dtypes = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, file.header) {
        AUTO_FREE char *wide_name = string_format("%s.f64", member->string);
        const cJSON *wide_member = json_member(file.header, wide_name);
        if (!wide_member) {
            continue;
        }
        struct tensor tensor;
        struct tensor wide;
        assert_ok(safetensors_read(&file, member, &tensor, &err), err);
        assert_ok(safetensors_read(&file, wide_member, &wide, &err), err);
        assert_int_equal(tensor.elements, wide.elements);
        for (uint64_t i = 0; i < tensor.elements; i++) {
            double value = tensor_value(&tensor, i);
            double right;
            memcpy(&right, wide.data + i * sizeof right, sizeof right);
            if (value != right && !(isnan(value) && isnan(right))) {
                fail_msg("%s[%d] is %g, not %g", member->string, (int)i, value, right);
            }
            if (tensor.format.kind == NUMBER_FLOAT && tensor.format.bytes < 8 && isfinite(value)) {
                assert_true(format_is_exact(&tensor.format, value));
                assert_false(format_is_exact(&tensor.format, nextafter(value, INFINITY)));
            }
        }
        dtypes++;
    }
    assert_int_equal(dtypes, 15);
}

static void npy_is_the_same_in_any_type_order_and_version(NO_STATE)
{
    glob_t files;
    assert_int_equal(glob(TENSORS "same/*.npy", 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 12);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        AUTO_BUFFER struct buffer contents = contents_of(files.gl_pathv[i]);
        struct tensor tensor;
        for (size_t bytes = 0; bytes < contents.bytes; bytes++) {
            assert_false(npy_parse(contents.data, bytes, &tensor, &err));
        }
        assert_ok(npy_parse(contents.data, contents.bytes, &tensor, &err), err);
        assert_int_equal(tensor.dimensions, 3);
        assert_memory_equal(tensor.shape, ((uint64_t[]){2, 3, 4}), 3 * sizeof(uint64_t));
        for (int k = 0; k < 24; k++) {
            assert_true(tensor_value(&tensor, k) == k - 12);
        }
    }
    globfree(&files);
}

// Copies a file of the tests to saved/NAME, and makes it that much longer.
static void save(const struct fixture *fixture, const char *name, const char *from, long more_bytes)
{
    AUTO_BUFFER struct buffer contents = contents_of(from);
    AUTO_FREE char *relative = string_format("saved/%s", name);
    AUTO_FREE char *path = string_format("%s/%s", fixture->folder, relative);
    fixture_write(fixture, relative, "");
    assert_ok(file_write(path, contents.data, contents.bytes, 0644, &err), err);
    assert_int_equal(truncate(path, (long)contents.bytes + more_bytes), 0);
}

static void assert_refused(const struct fixture *fixture, const char *name, const char *message)
{
    AUTO_PROBLEM struct problem *problem = fixture_load(fixture);
    AUTO_SAVED_CASE struct saved_case saved = {0};
    assert_false(saved_case_read(problem, name, &saved, &err));
    assert_contains(err.message, message);
}

static void each_mistake_in_a_case_is_named(void **state)
{
    save(*state, "a/input.npy", TENSORS "same/f4.npy", 0);
    assert_refused(*state, "a", "output.npy is missing: save the answer under that name");
    save(*state, "a/output.npy", TENSORS "same/f4.npy", -1);
    assert_refused(*state, "a", "output.npy: its shape needs 96 bytes, but it has 95");
    save(*state, "a/output.npy", TENSORS "complex.npy", 0);
    assert_refused(*state, "a", "output.npy: its dtype, '<c16', is not a plain integer or float");
    save(*state, "a/output.npy", TENSORS "dict.npy", 0);
    assert_refused(*state, "a", "output.npy: its dtype, '|O',");
    save(*state, "a/output.npy", NUMPY_CASE "scale.npy", 0);
    assert_refused(*state, "a", "factor.npy is missing: save the scalar");
    fixture_edit(*state, "problem.json", "'min': 2, 'max': 10", "'choices': [2.5]");
    assert_refused(*state, "a", "output: it is saved as [2, 3, 1], but its \"shape\" gives [24]");
    save(*state, "a/input.npy", NUMPY_CASE "weight.npy", 0);
    assert_refused(*state, "a", "input: the file does not say what its 16-bit elements are");
    save(*state, "a/input.npy", NUMPY_CASE "scale.npy", 0);
    fixture_edit(*state, "problem.json", "'float', 'role': 'input'", "'half', 'role': 'input'");
    assert_refused(*state, "a", "which half cannot hold exactly. Round the inputs");
    save(*state, "a/factor.npy", TENSORS "same/f4.npy", 0);
    assert_refused(*state, "a", "factor must be one number");

    save(*state, "b.npz", TENSORS "dict.npy", 0);
    assert_refused(*state, "b.npz", "Unzip this file into such a folder");
    save(*state, "c.safetensors", TENSORS "dict.npy", 0);
    assert_refused(*state, "c.safetensors", "not a file that safetensors' save_file wrote");
    save(*state, "c.safetensors", TENSORS "dtypes.safetensors", SAVED_CASE_MAX_BYTES);
    assert_refused(*state, "c.safetensors", "a saved case can have 64 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dtype_reads_as_pytorch_reads_it),
        cmocka_unit_test(npy_is_the_same_in_any_type_order_and_version),
        FIXTURE_TEST(each_mistake_in_a_case_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
