// Who is in a contest, and on what terms.
#include "server/api/entrants.h"

#include <sys/param.h>

#include "db/contacts.h"
#include "db/long_writes.h"
#include "server/accounts/secret.h"
#include "server/api/confirmation.h"
#include "server/api/handlers.h"
#include "server/site/streams.h"

#define TEAM_CODE_LETTERS 12
// Each notice has every page of the contest read it again. Past this many entrants, their polling
// must do for the count.
#define ANNOUNCED_ENTRANTS 100

bool contest_admit(struct db *db, const struct event *contest, struct intake *intake,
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
    if ((event_setting(&contest, "team_size") > 1 &&
         !choose_team(request, &contest, &name, &id, err)) ||
        !txn_begin(request->db, &txn, err) ||
        !intake_begin(request->db, contest.id, &intake, err) ||
        !contest_admit(request->db, &contest, &intake, name, request->caller.id, &id, err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    if (event_setting(&contest, "entrant_count") < ANNOUNCED_ENTRANTS) {
        streams_announce(request->site, contest.id);
    }
    return entrant_read(request->db, id, request->reply, err);
}

bool entrants_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    bool ok = request_event(request, POWER_REVIEW, &contest, err) &&
              entrants_list(request->db, contest.id, request->reply, err);
    cJSON *entrant = NULL;
    cJSON_ArrayForEach (entrant, json_member(request->reply, "entrants")) {
        ok = ok && contacts_list_members(request->db, json_integer(entrant, "id"), entrant, err);
        if (!cJSON_GetArraySize(json_member(entrant, "contacts"))) {
            cJSON_DeleteItemFromObjectCaseSensitive(entrant, "contacts");
        }
    }
    return ok;
}

static bool find_entrant(struct request *request, struct event *contest, int64_t *id,
                         struct error *err)
{
    int64_t contest_id = 0;
    return request_id(request, id, err) && entrant_event(request->db, *id, &contest_id, err) &&
           request_event_by_id(request, EVENT_CONTEST, contest_id, POWER_MANAGE, contest, err);
}

struct entrant_change {
    struct event contest;
    cJSON *before; // an Entrant
    struct entrant_settings after;
    bool retimed;
};

static void entrant_change_free(struct entrant_change *change)
{
    event_free(&change->contest);
    cJSON_Delete(change->before);
}

static bool read_time(const struct request *request, struct entrant_change *change,
                      struct error *err)
{
    int64_t *extra_ms = &change->after.extra_ms;
    int64_t more_ms = 0;
    if (!request_extra_time(request, extra_ms, &more_ms, err)) {
        return false;
    }
    if (more_ms) {
        *extra_ms = MAX(*extra_ms, request->now_ms - change->contest.ends_ms) + more_ms;
    }
    change->retimed = *extra_ms != json_integer(change->before, "extra_ms");
    return (!change->retimed || event_check_unrevealed(&change->contest, "time", err)) &&
           (*extra_ms <= EXTRA_MAX_MS ||
            error_set(err, ERROR_CONFLICT, "that would be more than 7 days past the end"));
}

static bool read_name(const struct request *request, struct entrant_change *change,
                      struct error *err)
{
    int64_t other_id = 0;
    if (!json_member(request->body, "name")) {
        return true;
    }
    return (event_setting(&change->contest, "team_size") > 1 ||
            error_set(err, ERROR_CONFLICT, "only a team can be renamed")) &&
           request_words(request, "name", TEAM_NAME_MAX_BYTES, &change->after.name, err) &&
           entrant_find(request->db, change->contest.id, change->after.name, NULL, &other_id,
                        err) &&
           (!other_id || other_id == change->after.id ||
            error_set(err, ERROR_CONFLICT, "another team has that name"));
}

static bool read_change(struct request *request, struct entrant_change *change, struct error *err)
{
    int64_t id = 0;
    const cJSON *before = change->before = cJSON_CreateObject();
    if (!find_entrant(request, &change->contest, &id, err) ||
        !entrant_read(request->db, id, change->before, err)) {
        return false;
    }
    change->after = (struct entrant_settings){
        id, json_string_or(before, "name", ""), json_integer(before, "extra_ms"),
        json_bool_or(before, "disqualified", false), json_string_or(before, "reason", "")};
    return read_time(request, change, err) && read_name(request, change, err) &&
           request_flag(request, "disqualified", &change->after.disqualified, err) &&
           request_text(request, "reason", REASON_MAX_BYTES, &change->after.reason, err);
}

static bool save_change(struct request *request, struct error *err)
{
    CLEANUP(entrant_change_free) struct entrant_change change = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    if (!read_change(request, &change, err)) {
        return false;
    }
    const char *cause =
        change.after.disqualified ? "an entrant was disqualified" : "an entrant was reinstated";
    if (!txn_begin(request->db, &txn, err) || !entrant_update(request->db, &change.after, err) ||
        (change.retimed &&
         !batch_discard(request->db, change.contest.id, PURPOSE_FINAL, request->now_ms, err)) ||
        !change_announce(request, &change.contest,
                         change.retimed ? "an entrant's time was changed" : cause, err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, change.contest.id);
    return entrant_read(request->db, change.after.id, request->reply, err) &&
           request_await_writes(request, NULL);
}

static bool confirm_change(struct request *request, struct error *err)
{
    CLEANUP(entrant_change_free) struct entrant_change change = {0};
    if (!read_change(request, &change, err)) {
        return false;
    }
    struct proposal proposal = {
        .view = {.without_finals = change.retimed,
                 .entrant = {change.after.id, change.after.extra_ms, change.after.disqualified}}};
    return proposal_confirm(request, &change.contest, &proposal, err) &&
           request_return_to_loop(request, save_change);
}

bool entrant_change(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_change);
}

bool entrant_remove(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    int64_t id = 0;
    if (!find_entrant(request, &contest, &id, err) ||
        !event_check_unrevealed(&contest, "the entrants", err) ||
        !entrant_delete(request->db, id, err)) {
        return false;
    }
    streams_announce(request->site, contest.id);
    return true;
}

static bool read_move(struct request *request, const struct event *contest, struct user *user,
                      const char **team, struct error *err)
{
    const char *name = NULL;
    return event_check_unrevealed(contest, "the teams", err) &&
           (event_setting(contest, "team_size") > 1 ||
            error_set(err, ERROR_CONFLICT, "this contest has no teams")) &&
           request_words(request, "user", NAME_MAX_BYTES, &name, err) &&
           request_words(request, "team", TEAM_NAME_MAX_BYTES, team, err) &&
           request_user(request, name, user, err);
}

bool member_move(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    struct user user;
    const char *team = NULL;
    int64_t left_id = 0;
    int64_t id = 0;
    if (!request_event(request, POWER_MANAGE, &contest, err) ||
        !read_move(request, &contest, &user, &team, err) || !txn_begin(request->db, &txn, err) ||
        !entrant_leave(request->db, contest.id, user.id, &left_id, err) ||
        !(left_id ||
          error_set(err, ERROR_CONFLICT, "%s has not entered this contest", user.name)) ||
        !intake_begin(request->db, contest.id, &intake, err) ||
        !entrant_find(request->db, contest.id, team, NULL, &id, err) ||
        !contest_admit(request->db, &contest, &intake, team, user.id, &id, err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    streams_announce(request->site, contest.id);
    return entrant_read(request->db, id, request->reply, err);
}
