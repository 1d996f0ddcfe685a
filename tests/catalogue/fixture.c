#include "tests/catalogue/fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/scaffold.h"
#include "catalogue/written.h"
#include "tests/scratch.h"

int fixture_set_up(void **state)
{
    struct fixture *fixture = memory_new(1, sizeof *fixture);
    *state = fixture;
    fixture->parent = scratch_new();
    snprintf(fixture->folder, sizeof fixture->folder, "%s/sample", fixture->parent);
    struct error err;
    assert_ok(scaffold_write(fixture->parent, "sample", &err), err);
    return 0;
}

int fixture_tear_down(void **state)
{
    AUTO_FREE struct fixture *fixture = *state;
    scratch_remove(&fixture->parent);
    return 0;
}

void fixture_write(const struct fixture *fixture, const char *file, const char *text)
{
    scratch_write(fixture->folder, file, text);
}

static char *requote(const char *text)
{
    char *copy = string_copy(text);
    for (char *at = copy; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return copy;
}

void fixture_edit(const struct fixture *fixture, const char *file, const char *old,
                  const char *replacement)
{
    AUTO_FREE char *path = string_format("%s/%s", fixture->folder, file);
    AUTO_FREE char *sought = requote(old);
    AUTO_FREE char *put = requote(replacement);
    AUTO_BUFFER struct buffer before = {0};
    AUTO_BUFFER struct buffer after = {0};
    struct error err;
    assert_ok(file_read(path, &before, &err), err);
    const char *rest = buffer_text(&before);
    assert_contains(rest, sought);
    for (const char *found; (found = strstr(rest, sought)); rest = found + strlen(sought)) {
        buffer_printf(&after, "%.*s%s", (int)(found - rest), rest, put);
    }
    buffer_puts(&after, rest);
    fixture_write(fixture, file, buffer_text(&after));
}

void fixture_define(const struct fixture *fixture, const char *members)
{
    AUTO_FREE char *whole =
        string_format("{'format': 1, 'title': 'Sample', 'difficulty': 'easy', %s}", members);
    AUTO_FREE char *json = requote(whole);
    fixture_write(fixture, "problem.json", json);
}

struct problem *fixture_load(const struct fixture *fixture)
{
    struct problem *problem;
    struct error err;
    assert_ok(problem_load(fixture->folder, &problem, &err), err);
    return problem;
}

void fixture_assert_refused(const struct fixture *fixture, const char *message)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    struct error err = {0};
    if (problem_load(fixture->folder, &problem, &err)) {
        fail_msg("the package loaded, but should have failed with: %s", message);
    }
    assert_int_equal(err.kind, ERROR_INVALID);
    assert_contains(err.message, fixture->folder);
    assert_contains(err.message, message);
}

double *fixture_written(const struct problem *problem, const struct problem_case *chosen,
                        size_t argument, uint64_t seed)
{
    struct instance instance;
    struct error err;
    double *values;
    assert_ok(instance_draw(problem, chosen, seed, &instance, &err), err);
    struct written_input input = {problem, chosen, &instance, seed, argument};
    assert_ok(written_input_values(&input, &values, &err), err);
    return values;
}
