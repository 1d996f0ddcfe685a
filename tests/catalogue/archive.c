// Packages in memory, in folders and in archives.
#include "catalogue/archive/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/catalogue/fixture.h"

struct member {
    const char *name;
    const char *text; // or NULL for `zeros` of them
    size_t zeros;
    const char *symlink;
    const char *hardlink;
};

#define MEMBERS(...) ((const struct member[]){__VA_ARGS__, {0}})
#define DEFINITION {"problem.json", .text = "{}"}

static const int kinds[][2] = {{ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE},
                               {ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE, ARCHIVE_FILTER_GZIP},
                               {ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_NONE}};

static la_ssize_t append(struct archive *writer, void *into, const void *data, size_t bytes)
{
    (void)writer;
    buffer_append(into, data, bytes);
    return (la_ssize_t)bytes;
}

static struct archive *begin(const int kind[2], struct buffer *into)
{
    struct archive *writer = archive_write_new();
    archive_write_set_format(writer, kind[0]);
    archive_write_add_filter(writer, kind[1]);
    archive_write_set_bytes_per_block(writer, 0);
    assert_int_equal(archive_write_open(writer, into, NULL, append, NULL), ARCHIVE_OK);
    return writer;
}

static void add(struct archive *writer, const struct member *member)
{
    size_t bytes = member->text ? strlen(member->text) : member->zeros;
    AUTO_FREE char *zeros = memory_new(bytes + 1, 1);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, member->name);
    archive_entry_set_mode(entry, (member->symlink ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_symlink(entry, member->symlink);
    archive_entry_set_hardlink(entry, member->hardlink);
    archive_entry_set_size(entry, (la_int64_t)bytes);
    assert_int_equal(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, member->text ?: zeros, bytes);
    archive_entry_free(entry);
}

static struct buffer pack(const int kind[2], const struct member *members)
{
    struct buffer made = {0};
    struct archive *writer = begin(kind, &made);
    for (; members->name; members++) {
        add(writer, members);
    }
    archive_write_free(writer);
    return made;
}

static void assert_bytes_refused(const struct buffer *made, const char *cause)
{
    AUTO_PACKAGE struct package package = {0};
    struct error err;
    assert_false(package_from_archive(buffer_text(made), made->bytes, &package, &err));
    assert_contains(err.message, cause);
}

static void assert_refused(const struct member *members, const char *cause)
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        AUTO_BUFFER struct buffer made = pack(kinds[i], members);
        assert_bytes_refused(&made, cause);
    }
}

static void archive_as_people_make_it_gives_the_clean_files(NO_STATE)
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        AUTO_BUFFER struct buffer made =
            pack(kinds[i], MEMBERS({"./My problem/problem.json", .text = "\xEF\xBB\xBF{\r\n}"},
                                   {"./My problem/cases/a.npy", .zeros = 3},
                                   {"./My problem/.git/HEAD", .text = "x"},
                                   {"__MACOSX/My problem/._problem.json", .zeros = 9}));
        AUTO_PACKAGE struct package package = {0};
        struct error err;
        assert_ok(package_from_archive(made.data, made.bytes, &package, &err), err);
        AUTO_JSON cJSON *json = package_to_json(&package);
        AUTO_FREE char *text = json_print(json);
        assert_string_equal(text,
                            "{\"cases/a.npy\":{\"base64\":\"AAAA\"},\"problem.json\":\"{\\n}\"}");
    }
}

// Windows and Python mark such a name as UTF-8, with bit 11 of the flags in both its headers.
static void outer_folder_of_a_zip_may_have_any_name(NO_STATE)
{
    AUTO_BUFFER struct buffer made = pack(kinds[0], MEMBERS({"Gr??e/problem.json", .text = "{}"}));
    char *directory = memmem(made.data, made.bytes, "PK\1\2", 4);
    made.data[7] |= 8;
    directory[9] |= 8;
    for (char *marks; (marks = memmem(made.data, made.bytes, "Gr??", 4));) {
        marks[2] = '\xC3';
        marks[3] = '\xBC';
    }
    AUTO_PACKAGE struct package package = {0};
    struct error err;
    assert_ok(package_from_archive(made.data, made.bytes, &package, &err), err);
    assert_string_equal(package.files[0].name, "problem.json");
}

static void path_that_could_leave_the_package_is_refused(NO_STATE)
{
    const char *const names[] = {"../a.cu", "/a.cu",    "a/../../a.cu", "a//a.cu",
                                 "a/b/c/d", "a\033[2J", "C:a.cu",       ".git/../a"};
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        assert_refused(MEMBERS(DEFINITION, {names[i], .text = "x"}), "cannot name a file");
    }
    assert_refused(MEMBERS({"../problem.json", .text = "{}"}), "cannot name a file");
    assert_refused(MEMBERS(DEFINITION, {"a", .text = "x"}, {"a/b", .text = "x"}),
                   "one name for a file and a folder");
    assert_refused(MEMBERS(DEFINITION, DEFINITION), "has problem.json twice");
}

static void link_is_refused(NO_STATE)
{
    assert_refused(MEMBERS(DEFINITION, {"statement.md", .symlink = "../other"}),
                   "statement.md is a link");
    AUTO_BUFFER struct buffer made =
        pack(kinds[1], MEMBERS(DEFINITION, {"statement.md", .hardlink = "problem.json"}));
    assert_bytes_refused(&made, "statement.md is a link");
}

static void archive_that_unpacks_to_too_much_is_refused(NO_STATE)
{
    assert_refused(MEMBERS(DEFINITION, {"a", .zeros = 2 * MIB}, {"b", .zeros = 2 * MIB}),
                   "b: a problem's files can take 4 MiB in all");
    assert_refused(MEMBERS(DEFINITION, {".hidden", .zeros = 9 * MIB}), "unpacks to too much");
}

static void archive_of_too_many_files_is_refused(NO_STATE)
{
    const char *const causes[] = {"at most 128 files", "more than 1000 entries"};
    for (int hidden = 0; hidden < 2; hidden++) {
        AUTO_BUFFER struct buffer made = {0};
        struct archive *writer = begin(kinds[0], &made);
        for (int i = 0; i <= (hidden ? 1000 : PACKAGE_MAX_FILES); i++) {
            AUTO_FREE char *name = string_format("%s%d", hidden ? "." : "", i);
            add(writer, &(struct member){name, .text = ""});
        }
        archive_write_free(writer);
        assert_bytes_refused(&made, causes[hidden]);
    }
}

static void what_is_not_a_whole_archive_of_a_problem_is_refused(NO_STATE)
{
    for (size_t i = 0; i < ARRAY_COUNT(kinds); i++) {
        AUTO_BUFFER struct buffer made = pack(kinds[i], MEMBERS(DEFINITION, {"a", .zeros = MIB}));
        made.bytes /= 2;
        assert_bytes_refused(&made, "must be a whole zip, tar or tar.gz");
    }
    assert_bytes_refused(&(struct buffer){.data = "hello", .bytes = 5}, "must be a whole zip");
    assert_refused(MEMBERS({"a.cu", .text = "x"}), "has no problem.json");
    assert_refused(MEMBERS({"a/problem.json", .text = "x"}, {"b/problem.json", .text = "x"}),
                   "in one folder that holds every file");
    assert_refused(MEMBERS(DEFINITION, {"statement.md", .text = "caf\xE9"}),
                   "statement.md: save it as UTF-8");
}

static void gzip_inside_a_gzip_is_not_opened(NO_STATE)
{
    AUTO_BUFFER struct buffer made = {0};
    struct archive *writer = archive_write_new();
    archive_write_set_format_gnutar(writer);
    archive_write_add_filter_gzip(writer);
    archive_write_add_filter_gzip(writer);
    archive_write_set_bytes_per_block(writer, 0);
    archive_write_open(writer, &made, NULL, append, NULL);
    add(writer, &(struct member)DEFINITION);
    archive_write_free(writer);
    assert_bytes_refused(&made, "must be a whole zip");
}

static void installed_package_loads_and_is_mended_if_damaged(void **state)
{
    const struct fixture *fixture = *state;
    AUTO_PACKAGE struct package package = {0};
    struct error err;
    assert_ok(package_read_folder(fixture->folder, &package, NULL, &err), err);
    AUTO_PROBLEM struct problem *original = fixture_load(fixture);
    for (int i = 0; i < 2; i++) {
        AUTO_FREE char *folder = NULL;
        AUTO_PROBLEM struct problem *problem = NULL;
        assert_ok(package_install(&package, fixture->parent, "copy", &folder, &err) &&
                      problem_load(folder, &problem, &err),
                  err);
        assert_string_equal(problem->version, original->version);
        AUTO_FREE char *reference = string_format("%s/reference.cu", folder);
        assert_int_equal(truncate(reference, 0), 0);
    }
}

static void folder_can_be_read_without_the_files_that_do_not_fit(void **state)
{
    const struct fixture *fixture = *state;
    fixture_write(fixture, "My notes.txt", "x");
    fixture_write(fixture, "a.bin", "");
    AUTO_FREE char *large = string_format("%s/a.bin", fixture->folder);
    assert_int_equal(truncate(large, PACKAGE_MAX_BYTES), 0);
    AUTO_PACKAGE struct package whole = {0};
    AUTO_PACKAGE struct package part = {0};
    AUTO_BUFFER struct buffer skipped = {0};
    struct error err;
    assert_false(package_read_folder(fixture->folder, &whole, NULL, &err));
    assert_ok(package_read_folder(fixture->folder, &part, &skipped, &err), err);
    assert_non_null(package_find(&part, "statement.md"));
    assert_contains(skipped.data, "\"My notes.txt\" cannot name a file");
    assert_contains(skipped.data, "a.bin: a problem's files can take 4 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(archive_as_people_make_it_gives_the_clean_files),
        cmocka_unit_test(outer_folder_of_a_zip_may_have_any_name),
        cmocka_unit_test(path_that_could_leave_the_package_is_refused),
        cmocka_unit_test(link_is_refused),
        cmocka_unit_test(archive_that_unpacks_to_too_much_is_refused),
        cmocka_unit_test(archive_of_too_many_files_is_refused),
        cmocka_unit_test(what_is_not_a_whole_archive_of_a_problem_is_refused),
        cmocka_unit_test(gzip_inside_a_gzip_is_not_opened),
        FIXTURE_TEST(installed_package_loads_and_is_mended_if_damaged),
        FIXTURE_TEST(folder_can_be_read_without_the_files_that_do_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
