// Disqualifying, reinstating and deleting one submission. An admin may do so to any, and an
// organiser may disqualify and reinstate the entries of their own events.
#include <string.h>

#include "base/text.h"
#include "db/erasure.h"
#include "db/reserve.h"
#include "db/submissions.h"
#include "server/api/confirmation.h"
#include "server/api/handlers.h"
#include "server/site/streams.h"

// `event` is left empty for what is not an entry.
static bool find_submission(struct request *request, int64_t *id, struct event *event,
                            struct error *err)
{
    struct entry_facts entry;
    bool as_admin = text_starts_with(request->exchange->path, API "/admin/");
    if (!request_id(request, id, err) || !entry_find(request->db, *id, &entry, err)) {
        return false;
    }
    return as_admin && !entry.event_id
               ? request_own_submission(request, id, err)
               : request_event_by_id(request, entry.kind, entry.event_id, POWER_MANAGE, event, err);
}

static bool confirm(struct request *request, bool disqualified, route_handler *then,
                    struct error *err)
{
    AUTO_EVENT struct event event = {0};
    struct proposal proposal = {.view.entry.disqualified = disqualified};
    return find_submission(request, &proposal.view.entry.id, &event, err) &&
           (!event.id || proposal_confirm(request, &event, &proposal, err)) &&
           request_return_to_loop(request, then);
}

static bool set_disqualified(struct request *request, const char *reason, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    int64_t id = 0;
    if (!find_submission(request, &id, &event, err) || !txn_begin(request->db, &txn, err) ||
        !submission_disqualify(request->db, id, reason, err) ||
        !change_announce(request, &event,
                         reason ? "an entry was disqualified" : "an entry was reinstated", err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    if (event.id) {
        streams_announce(request->site, event.id);
    }
    return true;
}

static bool disqualify(struct request *request, struct error *err)
{
    return set_disqualified(request, json_string_or(request->body, "reason", ""), err);
}

static bool confirm_disqualifying(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    int64_t id = 0;
    const char *reason = "";
    return find_submission(request, &id, &event, err) &&
           request_text(request, "reason", REASON_MAX_BYTES, &reason, err) &&
           (*reason || error_set(err, ERROR_INVALID, "give the author a \"reason\"")) &&
           confirm(request, true, disqualify, err);
}

bool disqualification_set(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_disqualifying);
}

static bool reinstate(struct request *request, struct error *err)
{
    return set_disqualified(request, NULL, err);
}

static bool confirm_reinstating(struct request *request, struct error *err)
{
    return confirm(request, false, reinstate, err);
}

bool disqualification_delete(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_reinstating);
}

// A deletion has its own transaction. The announcement goes first, so that a crash cannot lose it.
static bool delete_submission(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    int64_t id = 0;
    reserve_release(request->db);
    if (!find_submission(request, &id, &event, err) ||
        !change_announce(request, &event, "an admin deleted an entry", err) ||
        !dispatch_cancel(&request->site->dispatch, id, err) ||
        !erase_submission(request->db, id, err)) {
        return false;
    }
    dispatch_queue_changed(&request->site->dispatch);
    if (event.id) {
        streams_announce(request->site, event.id);
    }
    return true;
}

static bool confirm_deleting(struct request *request, struct error *err)
{
    return confirm(request, true, delete_submission, err);
}

bool admin_submission_delete(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, confirm_deleting);
}
