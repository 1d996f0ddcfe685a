#include "base/text_file.h"

#include "base/file.h"
#include "base/memory.h"
#include "tests/scratch.h"
#include "tests/test.h"

#define SAVED(literal) literal, sizeof(literal) - 1

static struct error err;

static bool read_saved(const char *data, size_t bytes, struct buffer *text)
{
    AUTO_SCRATCH char *folder = scratch_new();
    AUTO_FREE char *path = string_format("%s/saved", folder);
    assert_ok(file_write(path, data, bytes, 0600, &err), err);
    return text_file_read(path, text, &err);
}

static void every_way_of_saving_gives_the_same_text(void **state)
{
    (void)state;
    static const struct {
        const char *data;
        size_t bytes;
    } files[] = {
        {SAVED("ö\n\nx\n")},
        {SAVED("ö\r\n\r\nx\r\n")},
        {SAVED("ö\r\rx\r")},
        {SAVED("\xEF\xBB\xBFö\n\r\nx\r")},
        {SAVED("\xFF\xFE\xF6\0\r\0\n\0\r\0\n\0x\0\r\0\n\0")},
        {SAVED("\xFE\xFF\0\xF6\0\n\0\n\0x\0\n")},
    };
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        AUTO_BUFFER struct buffer text = {0};
        assert_ok(read_saved(files[i].data, files[i].bytes, &text), err);
        assert_string_equal(buffer_text(&text), "ö\n\nx\n");
    }
}

static void what_is_not_text_is_refused_with_the_remedy(void **state)
{
    (void)state;
    AUTO_BUFFER struct buffer text = {0};
    assert_false(read_saved(SAVED("x\0y\0"), &text));
    assert_contains(err.message, "saved: save it as UTF-8");
    assert_false(read_saved(SAVED("\xFF\xFE\0\xDCx\0"), &text));
    assert_contains(err.message, "as UTF-16: save it as UTF-8");
    assert_int_equal(text.bytes, 0);
}

static void limit_holds_for_text_that_grows_as_utf8(void **state)
{
    (void)state;
    AUTO_BUFFER struct buffer text = {.limit_bytes = 8};
    assert_false(read_saved(SAVED("\xFF\xFE\x2D\x4E\x2D\x4E\x2D\x4E"), &text));
    assert_int_equal(err.kind, ERROR_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_text),
        cmocka_unit_test(what_is_not_text_is_refused_with_the_remedy),
        cmocka_unit_test(limit_holds_for_text_that_grows_as_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
