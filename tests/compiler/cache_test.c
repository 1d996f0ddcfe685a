// What the compiler keeps on disk: the prelude, and the bound on it all.
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/languages/cuda/cache.h"
#include "judge/languages/cuda/entry.h"
#include "tests/compiler/compiling.h"
#include "tests/scratch.h"

#define KERNEL                                                                                     \
    "#include <cuda_fp16.h>\n"                                                                     \
    "__global__ void kernel(half *p) { *p = __float2half(sqrtf(threadIdx.x)); }\n"                 \
    "void solve(half *p) { kernel<<<1, std::min(2, 3)>>>(p); }\n"

static int use_new_cache(void **state)
{
    *state = scratch_new();
    return setenv("WARPJUDGE_CACHE", *state, true);
}

static int remove_cache(void **state)
{
    scratch_remove((char **)state);
    return 0;
}

// The library's symbols name the file that g++ was given.
static bool used_prelude(const struct compilation *compilation)
{
    const struct buffer *library = &compilation->library;
    return memmem(library->data, library->bytes, "warpjudge-rest", strlen("warpjudge-rest"));
}

static void damage_only_entry(const char *cache)
{
    AUTO_FREE char *pattern = string_format("%s/compiled/*", cache);
    glob_t entries;
    struct stat status = {0};
    assert_true(glob(pattern, 0, NULL, &entries) == 0 && entries.gl_pathc == 1);
    assert_int_equal(stat(entries.gl_pathv[0], &status), 0);
    assert_int_equal(truncate(entries.gl_pathv[0], status.st_size / 2), 0);
    globfree(&entries);
}

static void prelude_changes_no_device_code_and_no_message(void **state)
{
    struct compile_request request = request_for(KERNEL "int main() {}\n");
    // The front end rewrites a header's declaration to match a definition in the real entry.
    AUTO_FREE char *entry = entry_for_main();
    request.entry = entry;
    compiler_prepare(test_toolchain(), request.architecture);
    AUTO_COMPILATION struct compilation quick = compile_expecting(&request, COMPILE_DONE);
    assert_true(used_prelude(&quick));

    struct compile_request warned =
        request_for("__attribute__((warning(\"from g++\"))) void f();\nvoid solve() { f(); }");
    AUTO_COMPILATION struct compilation told = compile_expecting(&warned, COMPILE_DONE);
    assert_contains(buffer_text(&told.output), "solution.cu:2:");
    assert_contains(buffer_text(&told.output), "warning: call to");

    damage_only_entry(*state);
    AUTO_COMPILATION struct compilation plain = compile_expecting(&request, COMPILE_DONE);
    assert_false(used_prelude(&plain));
    assert_string_equal(buffer_text(&quick.device_code), buffer_text(&plain.device_code));
    assert_string_equal(buffer_text(&quick.output), buffer_text(&plain.output));
}

// Sparse, so it takes no room.
static char *add_large_entry(const char *cache, const char *name, time_t used)
{
    char *path = string_format("%s/compiled/%s", cache, name);
    AUTO_CLOSE int fd = assert_fd(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    assert_int_equal(ftruncate(fd, CACHE_MOST_BYTES * 2 / 5), 0);
    assert_int_equal(futimens(fd, (struct timespec[]){{used, 0}, {used, 0}}), 0);
    return path;
}

static void entries_used_longest_ago_make_room(void **state)
{
    assert_true(cache_is_writable());
    AUTO_FREE char *used_again = add_large_entry(*state, "a", 1000);
    AUTO_FREE char *stale = add_large_entry(*state, "b", 2000);
    AUTO_FREE char *recent = add_large_entry(*state, "c", 3000);
    AUTO_CLOSE int fd = cache_open(used_again);
    assert_true(fd >= 0);

    AUTO_FREE char *fresh = string_format("%s/compiled/d", (char *)*state);
    cache_write(fresh, &(struct buffer){.data = "new", .bytes = 3});
    assert_int_not_equal(access(stale, F_OK), 0);
    assert_int_equal(access(used_again, F_OK) | access(recent, F_OK) | access(fresh, F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(prelude_changes_no_device_code_and_no_message,
                                        use_new_cache, remove_cache),
        cmocka_unit_test_setup_teardown(entries_used_longest_ago_make_room, use_new_cache,
                                        remove_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
