// warpjudge backup and restore, and the settings that name their data folder.
#include <signal.h>

#include "tests/cli/shell.h"

#define BOARD "/problems/vector-add/leaderboard"

static void a_running_site_is_backed_up_and_restored(NO_STATE)
{
    const char *ada = sign_up("ada");
    solve(ada, "'time_us':20");
    const char *held = submit(ada, "{'hold':true,'result':{'time_us':15}}");
    shell(0, "warpjudge backup site.db");
    assert_string_equal(shell(0, "stat -c %a site.db; ls site.db*").out, "600\nsite.db\n");
    assert_trouble("warpjudge backup site.db", "site.db exists");
    assert_trouble("warpjudge restore site.db", "another warpjudge is using");

    site_open_gate();
    solve(sign_up("bob"), "'time_us':10");
    // What the log still holds of bob must not come back.
    site_stop(SIGKILL);
    assert_contains(shell(0, "warpjudge restore site.db").out, "is now in data/replaced-");
    site_start();
    site_open_gate();
    assert_at(await(ada, held), "verdict", "accepted");
    assert_string_equal(each(get(ada, BOARD), "entries", "user"), "ada");
    assert_at(get(ada, BOARD), "entries.0.time_us", "15");

    site_stop(SIGTERM);
    shell(0, "warpjudge backup --data data/replaced-* before.db && warpjudge restore before.db");
    site_start();
    assert_string_equal(each(get(ada, BOARD), "entries", "user"), "bob ada");
}

static void a_backup_that_is_no_good_replaces_nothing(NO_STATE)
{
    sign_up("ada");
    site_stop(SIGTERM);
    shell(0, "warpjudge backup good.db && head -c 50000 good.db >cut.db && : >empty.db &&"
             "echo words >words.db && cp good.db newer.db && cp good.db holed.db &&"
             "printf '\\0\\0\\1\\0' | dd of=newer.db bs=1 seek=60 conv=notrunc &&"
             "dd if=/dev/zero of=holed.db bs=4096 seek=3 count=2 conv=notrunc");
    const char *before = shell(0, "md5sum data/warpjudge.db").out;
    assert_trouble("warpjudge restore absent.db", "No such file");
    assert_trouble("warpjudge restore words.db", "not a database");
    assert_trouble("warpjudge restore empty.db", "not warpjudge's database");
    assert_trouble("warpjudge restore newer.db", "a newer warpjudge wrote it");
    assert_trouble("warpjudge restore cut.db", "cut.db");
    assert_trouble("warpjudge restore holed.db", "holed.db");
    assert_string_equal(
        shell(0, "md5sum data/warpjudge.db; ls data | grep - | grep -v db-[ws]; :").out, before);
    assert_trouble("warpjudge backup --data elsewhere new.db", "elsewhere/warpjudge.db");
    assert_trouble("warpjudge backup absent/new.db", "cannot write absent/new.db");
}

static void assert_folder(const char *before, const char *options, const char *folder)
{
    assert_trouble(text("%s warpjudge backup %s x.db", before, options),
                   text("cannot use %s/warpjudge.db", folder));
}

static void a_flag_beats_a_variable_and_that_the_file(NO_STATE)
{
    site_write("conf", "listen = [::]:80\ndata = filed\n");
    assert_folder("", "", "data");
    assert_folder("", "--config conf", "filed");
    assert_folder("WARPJUDGE_CONFIG=conf WARPJUDGE_DATA=", "", "filed");
    assert_folder("WARPJUDGE_DATA=varied", "--config conf", "varied");
    assert_folder("WARPJUDGE_DATA=varied", "--config conf --data flagged", "flagged");
}

static void settings_are_read_as_people_write_them(NO_STATE)
{
    const char *const files[] = {
        "\xef\xbb\xbf"
        "data = my #1 é\r\n",
        "# Ours\r\n\r\n\tData\t=\t\"my\"  # quoted\r\ntrusted_proxy=::1",
        "data='my'\nproblems =\n",
        "# Ours\rdata = my\t# one # two\r",
    };
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        site_write("conf", files[i]);
        assert_folder("", "--config conf", "my");
    }
    site_write("conf", "data = \"my #1\"");
    assert_folder("", "--config conf", "my #1");
    site_write("conf", "");
    assert_folder("", "--config conf", "data");
}

static void a_wrong_setting_is_named_with_its_line(NO_STATE)
{
    const char *const cases[][2] = {
        {"\nlisen = :80", "conf, line 2: lisen is not a setting"},
        {"#\r\n\r\nlisen = :80", "conf, line 3: lisen"},
        {"data = a\ndata = b", "line 2: data is set twice"},
        {"[server]", "line 1: write it as: option = value"},
        {"data = \"a", "quotes of data"},
        {"log-requests = maybe", "log-requests must be true or false"},
        {"max-connections = many", "max-connections takes a whole number"},
        {"trusted-proxy = nginx", "\"nginx\" is no IP address"},
        {"log-format = xml", "text or json"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        site_write("conf", cases[i][0]);
        assert_trouble("warpjudge serve --listen 127.0.0.1:0 --config conf", cases[i][1]);
    }
    assert_trouble("warpjudge serve --config absent", "absent");
    assert_trouble("printf 'd\\0a\\0' >conf; warpjudge serve --config conf", "save it as UTF-8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(a_running_site_is_backed_up_and_restored),
        SITE_TEST(a_backup_that_is_no_good_replaces_nothing),
        FOLDER_TEST(a_flag_beats_a_variable_and_that_the_file),
        FOLDER_TEST(settings_are_read_as_people_write_them),
        FOLDER_TEST(a_wrong_setting_is_named_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
