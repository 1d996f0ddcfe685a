// `warpjudge serve` with its real worker, on the device that $WARPJUDGE_TEST_DEVICE names.
#include <stdlib.h>

#include "base/file.h"
#include "base/paths.h"
#include "tests/server/harness.h"

static const char *upload(const char *who, const char *file)
{
    AUTO_BUFFER struct buffer source = {0};
    struct error err = {0};
    assert_ok(file_read(keep(path_in_root(file), free), &source, &err), err);
    struct reply reply = post_file(who, buffer_text(&source));
    assert_int_equal(reply.status, 202);
    return text("/submissions/%s", at(reply, "id"));
}

static void file_is_judged_and_ranked(NO_STATE)
{
    const char *device = getenv("WARPJUDGE_TEST_DEVICE");
    site_start_command((const char *const[]){
        keep(path_in_root("bin/warpjudge"), free), "serve", "--data", text("%s/data", site.folder),
        "--listen", "127.0.0.1:0", "--device", device ? device : "auto", NULL});
    assert_contains(site.said, "serving at http://127.0.0.1:");
    const char *ada = sign_up("ada");
    struct reply judged = await(ada, upload(ada, "tests/vector-add.plain.accepted.cu"));
    print_message("%s on %s, time_us %s: %s\n", at(judged, "verdict"), at(judged, "device"),
                  at(judged, "time_us"), at(judged, "message"));
    assert_at(judged, "verdict", "accepted");

    struct reply board = get(NULL, "/problems/vector-add/leaderboard");
    assert_at(board, "entries.0.user", "ada");
    assert_at(board, "board.current", "true");
    assert_at(board, "board.device", at(get(NULL, "/session"), "site.judges.0.device"));
    assert_at(board, "entries.0.time_us", at(judged, "result.time_us"));
    if (strcmp(at(board, "board.backend"), "cuda") == 0) {
        assert_true(json_number_or(judged.json, "time_us", 0) > 0);
    } else {
        assert_at(judged, "time_us", "absent");
        assert_contains(at(board, "board.label"), "Emulator");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(file_is_judged_and_ranked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
