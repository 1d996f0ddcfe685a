#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json_lines.h"
#include "tests/test.h"

static void peer_that_dies_with_lines_unread_has_simply_closed(NO_STATE)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    AUTO_CLOSE int ours = ends[0];
    assert_int_equal(write(ours, "{}\n", 3), 3);
    close(ends[1]);
    AUTO_BUFFER struct buffer pending = {0};
    struct error err;
    assert_false(json_line_fill(ours, &pending, &err));
    assert_int_equal(err.kind, ERROR_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peer_that_dies_with_lines_unread_has_simply_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
