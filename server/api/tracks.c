// Learning tracks, with the caller's progress.
#include <string.h>

#include "db/boards.h"
#include "server/handlers.h"

static bool fill_track(const struct request *request, cJSON *track, bool with_source,
                       struct error *err)
{
    const cJSON *steps = json_member(track, "steps");
    cJSON *step = NULL;
    cJSON_ArrayForEach (step, steps) {
        bool solved = false;
        if (!problem_is_solved(request->db, json_string_or(step, "problem", ""), request->caller.id,
                               &solved, err)) {
            return false;
        }
        cJSON_AddBoolToObject(step, "solved", solved);
        if (!with_source) {
            cJSON_DeleteItemFromObjectCaseSensitive(step, "source");
        }
    }
    return true;
}

bool tracks_get(struct request *request, struct error *err)
{
    cJSON *tracks = cJSON_Duplicate(request->site->tracks, true);
    cJSON_AddItemToObject(request->reply, "tracks", tracks);
    cJSON *track = NULL;
    cJSON_ArrayForEach (track, tracks) {
        if (!fill_track(request, track, false, err)) {
            return false;
        }
    }
    return true;
}

bool track_get(struct request *request, struct error *err)
{
    const cJSON *track = NULL;
    cJSON_ArrayForEach (track, request->site->tracks) {
        if (strcmp(json_string_or(track, "slug", ""), request->parameter) == 0) {
            request_reply(request, cJSON_Duplicate(track, true));
            return fill_track(request, request->reply, true, err);
        }
    }
    return error_set(err, ERROR_NOT_FOUND, "there is no track \"%.100s\"", request->parameter);
}
