// A site on a small disk of its own, which is really filled.
#include <fcntl.h>
#include <signal.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/scratch.h"
#include "tests/server/database.h"

#define DISK_BYTES (16 * MIB)
#define DISK_TEST(test) cmocka_unit_test_setup_teardown(test, folder_setup, disk_teardown)

static void mount_disk(void)
{
    if (!scratch_mount_disk(text("%s/data", site.folder), DISK_BYTES)) {
        skip();
    }
}

static int disk_teardown(void **state)
{
    int status = site.pid ? site_stop(SIGTERM) : 0;
    umount2(text("%s/data", site.folder), MNT_DETACH);
    return site_teardown(state) || status;
}

// As another program would, it takes every byte that is free.
static void fill_disk(void)
{
    static const char zeros[4 * KIB];
    AUTO_CLOSE int fd =
        open(text("%s/data/other", site.folder), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    while (write(fd, zeros, sizeof zeros) > 0) {
    }
}

// Starts the site again, after which the reserve is back in its file.
static void restart_on_a_full_disk(int signal)
{
    site_stop(signal);
    fill_disk();
    site_start();
    assert_contains(site.said, "http://");
    AWAIT(file_bytes("data/reserve") > 0);
    fill_disk();
}

static void a_member_cannot_take_the_room_that_verdicts_need(NO_STATE)
{
    mount_disk();
    site_start();
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    const char *held = submit_held(root);
    struct reply reply;
    while ((reply = send_large(ada, A_RUN)).status == 202) {
        expect(204, ada, "POST", text("/submissions/%s/cancel", at(reply, "id")), NULL);
    }
    assert_refused(reply, 507, "disk is full");
    assert_at(get(root, "/admin/storage"), "full", "true");
    site_open_gate();
    assert_at(await(root, held), "verdict", "accepted");

    expect(204, ada, "DELETE", "/account/storage/runs", NULL);
    await_deletions(root);
    assert_at(get(root, "/admin/storage"), "full", "false");
    solve(ada, "");
}

static void an_admin_gets_in_and_makes_room(void **state)
{
    mount_disk();
    site_start();
    sign_up_admin();
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *kept = solve(bob, "");
    for (int i = 0; i < 30; i++) {
        await(ada, text("/submissions/%s", at(send_large(ada, A_RUN), "id")));
    }
    submit_held(ada);
    fill_disk();
    restart_on_a_full_disk(*state ? SIGKILL : SIGTERM);
    restart_on_a_full_disk(SIGTERM);

    assert_at(get(bob, kept), "verdict", "accepted");
    assert_refused(send_large(bob, A_RUN), 507, "disk is full");
    assert_refused(call(NULL, "POST", "/users", credentials("cy")), 507, "disk is full");
    assert_int_equal(
        call_with((struct call){"POST", "/session", .headers = {"Content-Type: application/json"},
                                .body = requoted(credentials("root"))})
            .status,
        201);
    fill_disk();
    const char *root = sign_in("root");
    fill_disk();
    expect(200, root, "PUT", "/admin/settings", "{'sign_up':'invite'}");
    expect(204, root, "PATCH", "/admin/users/ada", "{'disabled':true}");
    expect(204, root, "DELETE", "/admin/submissions/2", NULL);
    assert_at(get(root, "/admin/users?order=stored"), "users.0.name", "ada");
    expect(204, root, "DELETE", "/admin/users/ada", NULL);
    await_deletions(root);

    assert_at(get(root, "/admin/audit"), "total", "4");
    assert_at(get(root, "/admin/storage"), "full", "false");
    assert_int_equal(file_bytes("data/reserve"), DISK_BYTES / 8);
    solve(bob, "");
}

static void a_database_that_cannot_be_backed_up_is_not_upgraded(NO_STATE)
{
    mount_disk();
    AUTO_BUFFER struct buffer stored = {0};
    struct error err = {0};
    assert_ok(
        file_read("tests/server/stored/5.db", &stored, &err) &&
            file_write(text("%s/" DATABASE, site.folder), stored.data, stored.bytes, 0600, &err),
        err);
    fill_disk();
    site_start();
    assert_contains(site.said, "must be backed up before an upgrade");
    assert_contains(site.said, "no room");
    site_await_exit();
    assert_int_equal(file_bytes(DATABASE), stored.bytes);
    assert_memory_equal(site_read(DATABASE), stored.data, stored.bytes);
    assert_int_equal(file_bytes("data/before-upgrade-from-schema-5.db"), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DISK_TEST(a_member_cannot_take_the_room_that_verdicts_need),
        DISK_TEST(an_admin_gets_in_and_makes_room),
        {"and_so_after_a_crash", an_admin_gets_in_and_makes_room, folder_setup, disk_teardown,
         "crash"},
        DISK_TEST(a_database_that_cannot_be_backed_up_is_not_upgraded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
