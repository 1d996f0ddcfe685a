// Who is in a contest: by entering, or by roster.
#include "db/entrants.h"

#include <string.h>

#include "db/attempts.h"
#include "server/api/events.h"
#include "server/handlers.h"
#include "server/secret.h"
#include "server/sheet.h"
#include "server/streams.h"

#define TEAM_NAME_MAX_BYTES 64
#define TEAM_CODE_LETTERS 12
#define ROSTER_TITLE_ROWS 20

static const char *const user_headings[] = {"user",  "username", "account", "accountname",
                                            "login", "handle",   "name",    NULL};
static const char *const team_headings[] = {"team", "teamname", "group", NULL};

// Puts the person in the entrant *id, or where that is 0 in a new one of this name.
static bool enter(struct db *db, const struct event *contest, const char *name, int64_t user_id,
                  int64_t *id, struct error *err)
{
    struct secret code = secret_new();
    code.text[TEAM_CODE_LETTERS] = '\0';
    bool has_code = !contest->by_roster && event_setting(contest, "team_size") > 1;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           (*id || entrant_insert(db, contest->id, name, has_code ? code.text : NULL, id, err)) &&
           entrant_add_member(db, *id, user_id, err) && txn_commit(&txn, err);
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
    return (event_setting(&contest, "team_size") == 1 ||
            choose_team(request, &contest, &name, &id, err)) &&
           enter(request->db, &contest, name, request->caller.id, &id, err) &&
           entrant_read(request->db, id, request->reply, err);
}

bool entrants_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_REVIEW, &contest, err) &&
           entrants_list(request->db, contest.id, request->reply, err);
}

static bool enrol(struct request *request, const struct event *contest, const char *name,
                  const char *team, struct error *err)
{
    struct user user;
    int64_t id = 0;
    if (!request_user(request, name, &user, err)) {
        return false;
    }
    if (strlen(team) > TEAM_NAME_MAX_BYTES) {
        return error_set(err, ERROR_INVALID, "the team's name is longer than %d bytes",
                         TEAM_NAME_MAX_BYTES);
    }
    if ((*team && !entrant_find(request->db, contest->id, team, NULL, &id, err)) ||
        !enter(request->db, contest, *team ? team : user.name, user.id, &id, err)) {
        return false;
    }
    cJSON *added = json_append_object(json_member(request->reply, "added"));
    cJSON_AddStringToObject(added, "user", user.name);
    cJSON_AddItemToObject(added, "team", *team ? cJSON_CreateString(team) : NULL);
    return true;
}

static bool enrol_all(struct request *request, const struct event *contest, const cJSON *rows,
                      struct error *err)
{
    const cJSON *header = sheet_header(rows, user_headings);
    int user_column = header ? sheet_column(header, user_headings) : 0;
    int team_column = header ? sheet_column(header, team_headings) : 1;
    bool teams = event_setting(contest, "team_size") > 1;
    cJSON_AddArrayToObject(request->reply, "added");
    cJSON *skipped = cJSON_AddArrayToObject(request->reply, "skipped");
    for (const cJSON *row = header ? header->next : rows->child; row; row = row->next) {
        if (!enrol(request, contest, sheet_cell(row, user_column),
                   teams ? sheet_cell(row, team_column) : "", err)) {
            if (err->kind == ERROR_SYSTEM) {
                return false;
            }
            sheet_skip(skipped, row, err->message);
        }
    }
    return true;
}

bool roster_add(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_JSON cJSON *rows = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    const char *csv = NULL;
    bool dry_run = false;
    if (!request_event(request, POWER_MANAGE, &contest, err) ||
        !request_words(request, "csv", SIZE_MAX, &csv, err) ||
        !request_flag(request, "dry_run", &dry_run, err) ||
        !sheet_parse(csv, EVENT_MAX_ENTRANTS + ROSTER_TITLE_ROWS, &rows, err) ||
        !txn_begin(request->db, &txn, err) || !enrol_all(request, &contest, rows, err)) {
        return false;
    }
    request->audit = dry_run ? NULL : request->audit;
    return dry_run || txn_commit(&txn, err);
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
        (retimed && !batch_discard(request->db, contest.id, PURPOSE_FINAL, err)) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    streams_announce(request->site, contest.id);
    return entrant_read(request->db, id, request->reply, err);
}

bool entrant_remove(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    int64_t id = 0;
    return find_entrant(request, &contest, &id, err) && entrant_delete(request->db, id, err);
}
