// Entrants from a roster, and candidates from a list of names. A list is read on a reader, and its
// people are added on the event loop.
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "db/contacts.h"
#include "db/reservations.h"
#include "server/api/entrants.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/events/people.h"
#include "server/site/mails.h"
#include "server/site/streams.h"

#define NAMES_MAX 500
#define ROSTER_TITLE_ROWS 20

static bool read_layout(const struct request *request, struct people_layout *layout,
                        struct error *err)
{
    bool flag = false;
    *layout = (struct people_layout){.columns = json_member(request->body, "columns")};
    return request_flag(request, "dry_run", &flag, err) &&
           request_flag(request, "duplicates", &flag, err) &&
           request_number(request, "header_line", 0, INT32_MAX, &layout->header_line, err) &&
           (layout->columns || !layout->header_line ||
            error_set(err, ERROR_INVALID, "\"header_line\" goes only with \"columns\""));
}

static bool is_dry_run(const struct request *request)
{
    return json_bool_or(request->body, "dry_run", false);
}

static bool check_no_doubt(const struct request *request, struct error *err)
{
    const char *doubt = json_string_or(request->carried, "doubt", NULL);
    return !doubt || is_dry_run(request) ||
           error_set(
               err, ERROR_INVALID,
               "the list could be misread, since %s: say what each column is in \"columns\", and "
               "where any headings are in \"header_line\"",
               doubt);
}

// On a reader, since even printing a long list is too much for the event loop.
static bool describe_list(struct request *request, struct error *err)
{
    (void)err;
    people_add_skipped(request->carried, request->reply);
    if (is_dry_run(request)) {
        request->audit = NULL;
        cJSON_AddItemToObject(request->reply, "list", TAKE(request->carried));
    }
    return true;
}

static bool enrol(struct request *request, const struct event *contest, struct intake *intake,
                  const cJSON *row, struct error *err)
{
    const char *name = json_string_or(row, "user", "");
    const char *team = json_string_or(row, "team", NULL);
    int64_t id = 0;
    if (json_member(row, "reserved")) {
        json_append_format(json_member(request->reply, "reserved"), "%s", name);
        return reservation_set(request->db, contest->id, name, team, err);
    }
    if ((team && !entrant_find(request->db, contest->id, team, NULL, &id, err)) ||
        !contest_admit(request->db, contest, intake, team ? team : name, json_integer(row, "id"),
                       &id, err)) {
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
    if (!request_event(request, POWER_MANAGE, &contest, err) ||
        !event_check_unrevealed(&contest, "the entrants", err) ||
        !txn_begin(request->db, &txn, err) ||
        !intake_begin(request->db, contest.id, &intake, err)) {
        return false;
    }
    cJSON_AddArrayToObject(request->reply, "added");
    cJSON_AddArrayToObject(request->reply, "reserved");
    cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(request->carried, "rows")) {
        if (people_is_person(row) && !enrol(request, &contest, &intake, row, err)) {
            if (err->kind != ERROR_CONFLICT) {
                return false;
            }
            people_skip(row, err->message);
        }
        cJSON_DeleteItemFromObjectCaseSensitive(row, "id");
    }
    int64_t reserved = 0;
    if (!reservations_count(request->db, contest.id, &reserved, err)) {
        return false;
    }
    if (reserved > EVENT_MAX_ENTRANTS) {
        return error_set(err, ERROR_CONFLICT,
                         "a contest holds at most %d places for people with no account",
                         EVENT_MAX_ENTRANTS);
    }
    if (!is_dry_run(request)) {
        if (!txn_commit(&txn, err)) {
            return false;
        }
        streams_announce(request->site, contest.id);
    }
    return request_use_reader(request, describe_list);
}

static bool is_account(void *request, const char *name)
{
    struct user user;
    return request_user(request, name, &user, &(struct error){0});
}

// By name, or by a confirmed address. Yields nobody for an address that can yet be confirmed.
static bool find_person(struct request *request, const char *text, struct user *user,
                        struct error *err)
{
    const struct server_settings *settings = request->site->settings;
    int64_t id = 0;
    if (!people_is_address(text)) {
        return request_user(request, text, user, err);
    }
    return mails_check_address(text, err) && contact_find(request->db, text, &id, err) &&
           user_by_id(request->db, id, user, err) &&
           (user->id || settings->oidc.issuer || settings->smtp.url ||
            error_set(err, ERROR_NOT_FOUND,
                      "nobody has confirmed this address, and nobody can without mail or company "
                      "sign-in"));
}

// Gives the row its account's `id` and own spelling, `reserved`, or a reason to be skipped.
static bool find_account(struct request *request, cJSON *row, struct error *err)
{
    struct user user;
    if (find_person(request, json_string_or(row, "user", ""), &user, err) &&
        (strlen(json_string_or(row, "team", "")) <= TEAM_NAME_MAX_BYTES ||
         error_set(err, ERROR_INVALID, "the team's name is longer than %d bytes",
                   TEAM_NAME_MAX_BYTES))) {
        if (!user.id) {
            cJSON_AddTrueToObject(row, "reserved");
            return true;
        }
        json_add_integer(row, "id", user.id);
        cJSON_ReplaceItemInObjectCaseSensitive(row, "user", cJSON_CreateString(user.name));
        return true;
    }
    people_skip(row, err->message);
    return err->kind != ERROR_SYSTEM;
}

static bool read_roster(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    struct people_layout layout;
    const char *csv = NULL;
    if (!request_event(request, POWER_MANAGE, &contest, err) ||
        !request_words(request, "csv", SIZE_MAX, &csv, err) ||
        !read_layout(request, &layout, err) ||
        !people_read_roster(csv, EVENT_MAX_ENTRANTS + ROSTER_TITLE_ROWS, layout,
                            event_setting(&contest, "team_size") > 1,
                            (struct people_accounts){is_account, request}, &request->carried,
                            err) ||
        !check_no_doubt(request, err)) {
        return false;
    }
    cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(request->carried, "rows")) {
        if (people_is_person(row) && !find_account(request, row, err)) {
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

// The first of `people`, before `row` if that is among them, with the same value as it; or NULL.
static const cJSON *find_same(const cJSON *people, const cJSON *row, const char *key)
{
    const char *value = json_string_or(row, key, NULL);
    for (const cJSON *other = people->child; value && other && other != row; other = other->next) {
        if (strcasecmp(json_string_or(other, key, ""), value) == 0) {
            return other;
        }
    }
    return NULL;
}

// Two people may well share a name, but seldom an address.
static void flag_duplicate(const struct request *request, const cJSON *invited, cJSON *row)
{
    const char *const keys[] = {"email", "name"};
    for (size_t i = 0; i < ARRAY_COUNT(keys); i++) {
        const cJSON *earlier = find_same(json_member(request->carried, "rows"), row, keys[i]);
        if (!earlier && !find_same(invited, row, keys[i])) {
            continue;
        }
        AUTO_FREE char *cause =
            earlier ? string_format("line %" PRId64 " has the same %s",
                                    json_integer(earlier, "line"), keys[i])
                    : string_format("somebody with this %s is invited already", keys[i]);
        cJSON_AddStringToObject(row, "duplicate", cause);
        if (i == 0 && !json_bool_or(request->body, "duplicates", false)) {
            people_skip(row, cause);
        }
        return;
    }
}

static bool invite_all(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    bool mail = false;
    bool ok = request_event(request, POWER_MANAGE, &screen, err) &&
              request_flag(request, "mail", &mail, err) &&
              (!mail || mails_check_possible(request->site, err)) &&
              txn_begin(request->db, &txn, err) &&
              intake_begin(request->db, screen.id, &intake, err);
    cJSON *link = NULL;
    cJSON_ArrayForEach (link, json_member(request->reply, "links")) {
        ok = ok && candidate_invite(request, &screen, &intake, false, link, err);
    }
    return ok && txn_commit(&txn, err);
}

static bool read_names(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_JSON cJSON *invited = cJSON_CreateObject();
    struct people_layout layout;
    const char *names = NULL;
    if (!request_event(request, POWER_MANAGE, &screen, err) ||
        !request_words(request, "names", SIZE_MAX, &names, err) ||
        !read_layout(request, &layout, err) ||
        !people_read_candidates(names, NAMES_MAX, layout, &request->carried, err) ||
        !check_no_doubt(request, err) ||
        !candidates_list_names(request->db, screen.id, invited, err)) {
        return false;
    }
    cJSON *links = cJSON_AddArrayToObject(request->reply, "links");
    cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(request->carried, "rows")) {
        flag_duplicate(request, json_member(invited, "candidates"), row);
        if (people_is_person(row) && !is_dry_run(request)) {
            cJSON *link = json_append_object(links);
            const char *const told[] = {"name", "email", "duplicate"};
            for (size_t i = 0; i < ARRAY_COUNT(told); i++) {
                cJSON_AddItemToObject(link, told[i],
                                      cJSON_Duplicate(json_member(row, told[i]), false));
            }
        }
    }
    return describe_list(request, err) &&
           (is_dry_run(request) || request_return_to_loop(request, invite_all));
}

bool candidates_create(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, read_names);
}
