// Submissions once they are made.
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/site/streams.h"
#include "server/site/submission_view.h"

#define NOTE_MAX_BYTES 2000

bool submission_get(struct request *request, struct error *err)
{
    int64_t id = 0;
    enum sight sight = SIGHT_NONE;
    return request_id(request, &id, err) &&
           request_submission(request, id, SIGHT_PUBLIC, &sight, err) &&
           submission_view(request->site, id, sight, request->reply, err) &&
           submission_hide_name(request, id, request->reply, err);
}

bool submission_events_get(struct request *request, struct error *err)
{
    int64_t id = 0;
    enum sight sight = SIGHT_NONE;
    AUTO_JSON cJSON *hidden = NULL;
    int64_t examined = 0;
    return request_id(request, &id, err) &&
           request_integer(request, "examined", 0, 1, &examined, err) &&
           request_submission(request, id, SIGHT_REVIEW, &sight, err) &&
           submission_find_hidden(request, id, &hidden, err) &&
           (!hidden || error_set(err, ERROR_FORBIDDEN,
                                 "a stream cannot hide names: poll the submission instead")) &&
           stream_open(request, id, examined, err);
}

bool submission_cancel(struct request *request, struct error *err)
{
    int64_t id = 0;
    if (!request_own_submission(request, &id, err)) {
        return false;
    }
    request->audit = request->audit ? "cancelled a submission" : NULL;
    return dispatch_cancel(&request->site->dispatch, id, err);
}

bool history_get(struct request *request, struct error *err)
{
    struct user user = request->caller;
    const char *name = request_query(request, "user");
    struct page page;
    if (request->caller.role == ROLE_CANDIDATE) {
        name = NULL;
    }
    if ((name && !request_user(request, name, &user, err)) || !request_page(request, &page, err)) {
        return false;
    }
    if (user.id != request->caller.id && request->caller.role != ROLE_ADMIN) {
        return error_set(err, ERROR_FORBIDDEN, "only an admin may read another's history");
    }
    struct history_filter filter = {.user_id = user.id,
                                    .problem = request_query(request, "problem"),
                                    .kind = request_query(request, "kind"),
                                    .before_id = INT64_MAX,
                                    .limit = page.limit};
    return request_integer(request, "before", 1, INT64_MAX, &filter.before_id, err) &&
           submissions_history(request->db, &filter, request->reply, err);
}

// An admin may withdraw another's solution, but never publish it.
bool publication_set(struct request *request, struct error *err)
{
    int64_t id = 0;
    request->caller.role = ROLE_MEMBER;
    const char *note = "";
    return request_own_submission(request, &id, err) &&
           request_text(request, "note", NOTE_MAX_BYTES, &note, err) &&
           submission_publish(request->db, id, note, err);
}

bool publication_delete(struct request *request, struct error *err)
{
    int64_t id = 0;
    return request_own_submission(request, &id, err) &&
           submission_publish(request->db, id, NULL, err);
}
