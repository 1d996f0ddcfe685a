#include "tests/server/events.h"

#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "db/open.h"
#include "db/tokens.h"
#include "db/users.h"
#include "server/accounts/secret.h"
#include "tests/server/database.h"

// Straight into the database, since hashing their passwords would take most of a test's time.
static void add_person(struct db *db, const char *name, enum role role)
{
    struct error err = {0};
    struct user user = {.role = role};
    snprintf(user.name, sizeof user.name, "%s", name);
    assert_ok(user_insert(db, &user, &err) && token_insert(db, &(struct token){.user_id = user.id},
                                                           secret_hash(name).text, "", 0, &err),
              err);
}

static void add_people(void)
{
    const struct {
        const char *name;
        enum role role;
    } people[] = {{"dan", ROLE_MEMBER},     {"ada", ROLE_MEMBER},      {"bob", ROLE_MEMBER},
                  {"cy", ROLE_MEMBER},      {"rita", ROLE_REVIEWER},   {"rex", ROLE_REVIEWER},
                  {"olga", ROLE_ORGANISER}, {"oscar", ROLE_ORGANISER}, {"root", ROLE_ADMIN}};
    struct error err = {0};
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    assert_ok(db_open(text("%s/data", site.folder), &db, &err) && txn_begin(db, &txn, &err), err);
    for (size_t i = 0; i < ARRAY_COUNT(people); i++) {
        add_person(db, people[i].name, people[i].role);
    }
    for (int i = 0; i < CROWD; i++) {
        add_person(db, text("p%d", i), ROLE_MEMBER);
    }
    assert_ok(txn_commit(&txn, &err), err);
}

int event_setup(void **state)
{
    folder_setup(state);
    assert_true(sodium_init() >= 0);
    add_people();
    assert_int_equal(mkdir(text("%s/own", site.folder), 0700), 0);
    assert_int_equal(symlink(keep(path_of_shared("problems/vector-add"), free),
                             text("%s/own/" SECRET, site.folder)),
                     0);
    site_start();
    assert_contains(site.said, "http://");
    return 0;
}

const char *as(const char *name)
{
    return text("Authorization: Bearer %s", name);
}

const char *moment(int64_t ms)
{
    return text("%" PRId64, SCRIPTED_EPOCH_MS + ms);
}

#define USUAL "'title':'Cup','device':'Test GPU','problems':['" SECRET "']"

struct reply make_contest(const char *members)
{
    return expect(201, OLGA, "POST", "/contests?confirm=any",
                  text("{%s," USUAL ",'starts_ms':%s,'freeze_ms':%s,'ends_ms':%s}", members,
                       moment(START_MS), moment(FREEZE_MS), moment(END_MS)));
}

struct reply make_screen(const char *members)
{
    return expect(
        201, OLGA, "POST", "/screens",
        text("{%s," USUAL ",'duration_ms':%lld,'solutions':false}", members, DURATION_MS));
}

struct reply confirmed(long status, const char *who, const char *method, const char *path,
                       const char *json)
{
    struct reply refusal = call(who, method, path, json);
    assert_refused(refusal, 409, "?confirm=");
    refusal.json = json_member(refusal.json, "consequences");
    expect(status, who, method, text("%s?confirm=%s", path, at(refusal, "confirm")), json);
    return refusal;
}

void change_problem(void)
{
    site_stop(SIGTERM);
    const char *folder = text("%s/own/" SECRET, site.folder);
    if (unlink(folder) == 0) {
        assert_int_equal(mkdir(folder, 0700), 0);
        const char *const files[] = {"problem.json", "statement.md", "reference.cu"};
        for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
            AUTO_BUFFER struct buffer file = {0};
            struct error err = {0};
            const char *path = text("problems/vector-add/%s", files[i]);
            assert_ok(file_read(keep(path_of_shared(path), free), &file, &err), err);
            site_write(text("own/" SECRET "/%s", files[i]), file.data);
        }
    }
    const char *reference = "own/" SECRET "/reference.cu";
    site_write(reference, text("%s;\n", site_read(reference)));
    sql("PRAGMA foreign_keys = ON; DELETE FROM own_problems");
    site_start();
}

void use_emulator(void)
{
    site_stop(SIGTERM);
    site_write("emulator", "");
    site_start();
}

const char *costing_units(int model, double units)
{
    return text("'cost':{'model':%d,'units':%g,'case':'N=1'}", model, units);
}

void enter(const char *who)
{
    expect(201, who, "POST", "/contests/1/entry", "{}");
}

const char *submit_entry(const char *who, const char *script)
{
    return submit_with(who, "'contest':1,'problem':'" SECRET "'", script);
}

const char *solve_entry(const char *who, const char *result)
{
    const char *submission = submit_entry(who, text("{'result':{%s}}", result));
    await(who, submission);
    return submission;
}

const char *link_header(struct reply reply, const char *path)
{
    return as(at(reply, path) + strlen("/screen#"));
}

const char *invite(int screen, const char *name)
{
    return link_header(expect(201, OLGA, "POST", text("/screens/%d/candidates", screen),
                              text("{'names':'%s'}", name)),
                       "links.0.path");
}

void drain(void)
{
    while (strcmp(at(get(as("root"), "/admin/queue?limit=1"), "total"), "0") != 0) {
        sched_yield();
    }
}
