// Submissions once they are made.
#include "server/handlers.h"
#include "server/streams.h"
#include "server/submission_view.h"

bool submission_get(struct request *request, struct error *err)
{
    int64_t id = 0;
    enum sight sight = SIGHT_NONE;
    return request_id(request, &id, err) &&
           submission_find(request->db, id, &request->caller, SIGHT_PUBLIC, &sight, err) &&
           submission_view(request->site, id, sight, request->reply, err);
}

// For the author and admins.
static bool find_private(const struct request *request, int64_t *id, struct error *err)
{
    enum sight sight = SIGHT_NONE;
    return request_id(request, id, err) &&
           submission_find(request->db, *id, &request->caller, SIGHT_ALL, &sight, err);
}

bool submission_events_get(struct request *request, struct error *err)
{
    int64_t id = 0;
    return find_private(request, &id, err) &&
           stream_open(request->site, request->exchange, id, err);
}
