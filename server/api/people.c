// Profiles and the overall ranking.
#include "db/rankings.h"
#include "server/api/handlers.h"

static bool add_activity(struct request *request, struct error *err)
{
    struct user user;
    return request_user(request, request->parameter, &user, err) &&
           ranking_activity(request->db, &user, request->now_ms - 366 * DAY_MS, request->reply,
                            err);
}

bool profile_get(struct request *request, struct error *err)
{
    struct user user;
    if (!request_user(request, request->parameter, &user, err)) {
        return false;
    }
    cJSON_AddItemToObject(request->reply, "user", user_json(&user));
    return ranking_profile(request->db, &user, request->reply, err) &&
           request_use_reader(request, add_activity);
}

bool ranking_get(struct request *request, struct error *err)
{
    struct page page;
    return request_page(request, &page, err) &&
           ranking_list(request->db, &request->caller, page, request->reply, err);
}
