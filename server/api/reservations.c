// Places that a roster holds for people who have no account yet.
#include "db/reservations.h"
#include "server/api/entrants.h"
#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/site/streams.h"

// Where the team or the contest is full, the place stays reserved, and so in the staff's sight.
static bool take_place(struct request *request, const struct user *user, const cJSON *place,
                       struct error *err)
{
    struct db *db = request->db;
    const char *team = json_string_or(place, "team", NULL);
    AUTO_EVENT struct event contest = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    int64_t id = 0;
    if (!event_read(db, EVENT_CONTEST, json_integer(place, "event_id"), user->id, &contest, err)) {
        return err->kind == ERROR_NOT_FOUND;
    }
    if (!contest.id || contest.revealed) {
        return true;
    }
    if (!txn_begin(db, &txn, err) || !intake_begin(db, contest.id, &intake, err) ||
        (team && !entrant_find(db, contest.id, team, NULL, &id, err)) ||
        (!contest.entrant_id &&
         !contest_admit(db, &contest, &intake, team ? team : user->name, user->id, &id, err)) ||
        !reservation_delete(db, contest.id, json_string_or(place, "email", ""), err) ||
        !txn_commit(&txn, err)) {
        return err->kind == ERROR_CONFLICT;
    }
    streams_announce(request->site, contest.id);
    return true;
}

bool reservations_take(struct request *request, const struct user *user, struct error *err)
{
    AUTO_JSON cJSON *list = cJSON_CreateObject();
    bool ok = reservations_list_for(request->db, user->id, list, err);
    const cJSON *place = NULL;
    cJSON_ArrayForEach (place, json_member(list, "reserved")) {
        ok = ok && take_place(request, user, place, err);
    }
    return ok;
}

bool reservations_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    return request_event(request, POWER_REVIEW, &contest, err) &&
           reservations_list(request->db, contest.id, request->reply, err);
}

bool reservation_remove(struct request *request, struct error *err)
{
    AUTO_EVENT struct event contest = {0};
    const char *email = NULL;
    return request_event(request, POWER_MANAGE, &contest, err) &&
           request_words(request, "email", KIB, &email, err) &&
           reservation_delete(request->db, contest.id, email, err);
}
