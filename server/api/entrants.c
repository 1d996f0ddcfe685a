// Who is in a contest: by entering, or by roster.
#include "db/entrants.h"

#include <string.h>

#include "db/long_writes.h"
#include "server/accounts/secret.h"
#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/events/sheet.h"
#include "server/site/streams.h"

#define TEAM_NAME_MAX_BYTES 64
#define TEAM_CODE_LETTERS 12
#define ROSTER_TITLE_ROWS 20

static const char *const user_headings[] = {"user",  "username", "account", "accountname",
                                            "login", "handle",   "name",    NULL};
static const char *const team_headings[] = {"team", "teamname", "group", NULL};

// Puts the person in the entrant *id, or where that is 0 in a new one of this name.
static bool enter(struct db *db, const struct event *contest, struct intake *intake,
                  const char *name, int64_t user_id, int64_t *id, struct error *err)
{
    bool has_code = !*id && !contest->by_roster && intake->team_size > 1;
    struct secret code = has_code ? secret_new() : (struct secret){0};
    code.text[TEAM_CODE_LETTERS] = '\0';
    return entrant_enter(db, intake, name, has_code ? code.text : NULL, user_id, id, err);
}

static bool choose_team(struct request *request, const struct event *contest, const char **name,
                        int64_t *id, struct error *err)
{
    const char *code = "";
    if (!request_text(request, "team_code", KIB, &code, err)) {
        return false;
    }
    if (*code) {
        return entrant_find(request->db, contest->id, NULL, code, id, err) &&
               (*id || error_set(err, ERROR_NOT_FOUND, "no team has that code"));
    }
    return request_words(request, "team", TEAM_NAME_MAX_BYTES, name, err) &&
           entrant_find(request->db, contest->id, *name, NULL, id, err) &&
           (!*id || error_set(err, ERROR_CONFLICT, "a team has that name: ask it for its code"));
}

bool contest_enter(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    if (!request_event(request, POWER_NONE, &contest, err)) {
        return false;
    }
    if (contest.entrant_id) {
        return error_set(err, ERROR_CONFLICT, "you have entered already");
    }
    if (contest.by_roster || request->now_ms >= contest.ends_ms) {
        return error_set(err, ERROR_CONFLICT, "this contest %s",
                         contest.by_roster ? "is by roster" : "has ended");
    }
    const char *name = request->caller.name;
    int64_t id = 0;
    struct intake intake;
    AUTO_ROLLBACK struct txn txn = {0};
    return (event_setting(&contest, "team_size") == 1 ||
            choose_team(request, &contest, &name, &id, err)) &&
           txn_begin(request->db, &txn, err) &&
           intake_begin(request->db, contest.id, &intake, err) &&
           enter(request->db, &contest, &intake, name, request->caller.id, &id, err) &&
           txn_commit(&txn, err) && entrant_read(request->db, id, request->reply, err);
}

bool entrants_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_REVIEW, &contest, err) &&
           entrants_list(request->db, contest.id, request->reply, err);
}

// `person` is as read_roster_row leaves it.
static bool enrol(struct request *request, const struct event *contest, struct intake *intake,
                  const cJSON *person, struct error *err)
{
    const char *name = json_string_or(person, "user", "");
    const char *team = json_string_or(person, "team", NULL);
    int64_t user_id = json_integer(person, "id");
    int64_t id = 0;
    if (!user_id) {
        return error_set(err, ERROR_INVALID, "%s", json_string_or(person, "reason", ""));
    }
    if ((team && !entrant_find(request->db, contest->id, team, NULL, &id, err)) ||
        !enter(request->db, contest, intake, team ? team : name, user_id, &id, err)) {
        return false;
    }
    cJSON *added = json_append_object(json_member(request->reply, "added"));
    cJSON_AddStringToObject(added, "user", name);
    cJSON_AddItemToObject(added, "team", team ? cJSON_CreateString(team) : NULL);
    return true;
}

static bool enrol_all(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    bool dry_run = false;
    if (!request_event(request, POWER_MANAGE, &contest, err) ||
        !request_flag(request, "dry_run", &dry_run, err) || !txn_begin(request->db, &txn, err) ||
        !intake_begin(request->db, contest.id, &intake, err)) {
        return false;
    }
    cJSON_AddArrayToObject(request->reply, "added");
    cJSON *skipped = cJSON_AddArrayToObject(request->reply, "skipped");
    const cJSON *person = NULL;
    cJSON_ArrayForEach (person, request->carried) {
        if (!enrol(request, &contest, &intake, person, err)) {
            if (err->kind != ERROR_INVALID && err->kind != ERROR_CONFLICT) {
                return false;
            }
            cJSON *item = json_append_object(skipped);
            json_add_integer(item, "line", json_integer(person, "line"));
            cJSON_AddStringToObject(item, "text", json_string_or(person, "text", ""));
            json_add_text(item, "reason", err->message);
        }
    }
    request->audit = dry_run ? NULL : request->audit;
    return dry_run || txn_commit(&txn, err);
}

// Appends a Skipped to what the request carries. Unless it is to be skipped for that reason, it
// also has `id`, `user` and any `team`.
static bool read_roster_row(struct request *request, const cJSON *row, const char *name,
                            const char *team, struct error *err)
{
    struct user user;
    bool usable = request_user(request, name, &user, err) &&
                  (strlen(team) <= TEAM_NAME_MAX_BYTES ||
                   error_set(err, ERROR_INVALID, "the team's name is longer than %d bytes",
                             TEAM_NAME_MAX_BYTES));
    cJSON *person = sheet_skip(request->carried, row, usable ? "" : err->message);
    if (usable) {
        json_add_integer(person, "id", user.id);
        cJSON_AddStringToObject(person, "user", user.name);
        cJSON_AddItemToObject(person, "team", *team ? cJSON_CreateString(team) : NULL);
    }
    return usable || err->kind != ERROR_SYSTEM;
}

static bool read_roster(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_JSON cJSON *rows = NULL;
    const char *csv = NULL;
    if (!request_event(request, POWER_MANAGE, &contest, err) ||
        !request_words(request, "csv", SIZE_MAX, &csv, err) ||
        !sheet_parse(csv, EVENT_MAX_ENTRANTS + ROSTER_TITLE_ROWS, &rows, err)) {
        return false;
    }
    const cJSON *header = sheet_header(rows, user_headings);
    int user_column = header ? sheet_column(header, user_headings) : 0;
    int team_column = header ? sheet_column(header, team_headings) : 1;
    bool teams = event_setting(&contest, "team_size") > 1;
    request->carried = cJSON_CreateArray();
    for (const cJSON *row = header ? header->next : rows->child; row; row = row->next) {
        if (!read_roster_row(request, row, sheet_cell(row, user_column),
                             teams ? sheet_cell(row, team_column) : "", err)) {
            return false;
        }
    }
    return request_return_to_loop(request, enrol_all);
}

bool roster_add(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, read_roster);
}

static bool find_entrant(struct request *request, struct event *contest, int64_t *id,
                         struct error *err)
{
    int64_t contest_id = 0;
    return request_id(request, id, err) && entrant_event(request->db, *id, &contest_id, err) &&
           request_event_by_id(request, EVENT_CONTEST, contest_id, POWER_MANAGE, contest, err);
}

bool entrant_change(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_JSON cJSON *before = cJSON_CreateObject();
    int64_t id = 0;
    if (!find_entrant(request, &contest, &id, err) || !entrant_read(request->db, id, before, err)) {
        return false;
    }
    int64_t extra_ms = json_integer(before, "extra_ms");
    bool disqualified = json_bool_or(before, "disqualified", false);
    if (!request_number(request, "extra_ms", 0, EXTRA_MAX_MS, &extra_ms, err) ||
        !request_flag(request, "disqualified", &disqualified, err)) {
        return false;
    }
    bool retimed = extra_ms != json_integer(before, "extra_ms");
    if (retimed && contest.revealed) {
        return error_set(err, ERROR_CONFLICT, "time cannot change once the results are revealed");
    }
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(request->db, &txn, err) ||
        !entrant_update(request->db, id, extra_ms, disqualified, err) ||
        (retimed && !batch_discard(request->db, contest.id, PURPOSE_FINAL, request->now_ms, err)) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, contest.id);
    return entrant_read(request->db, id, request->reply, err) &&
           request_await_writes(request, NULL);
}

bool entrant_remove(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    int64_t id = 0;
    return find_entrant(request, &contest, &id, err) && entrant_delete(request->db, id, err);
}
