// Learning tracks, with the caller's progress.
#include <string.h>

#include "db/boards.h"
#include "db/par.h"
#include "db/submissions.h"
#include "server/api/editorial.h"
#include "server/api/handlers.h"

// Showing a step's code is choosing to look.
static bool may_read_source(const struct request *request, const cJSON *step, bool *may,
                            struct error *err)
{
    enum editorial_state state = EDITORIAL_IN_EVENT;
    if (!request_editorial_state(request, json_string_or(step, "problem", ""), &state, err)) {
        return false;
    }
    bool is_tuned = strcmp(json_string_or(step, "solution", ""), SOLUTION_TUNED) == 0;
    *may = state != EDITORIAL_IN_EVENT && !(is_tuned && state == EDITORIAL_SIGNED_OUT);
    return true;
}

static bool fill_track(const struct request *request, cJSON *track, bool with_source,
                       struct error *err)
{
    cJSON *steps = json_member(track, "steps");
    for (cJSON *step = steps->child, *next = NULL; step; step = next) {
        const char *slug = json_string_or(step, "problem", "");
        const char *source = json_string_or(step, "source", NULL);
        bool solved = false;
        bool is_open = false;
        bool readable = false;
        if ((with_source && source && !may_read_source(request, step, &readable, err)) ||
            !problem_is_solved(request->db, slug, request->caller.id, &solved, err) ||
            (solved && !par_add_own_medal(request->db, slug, request->caller.id, step, err)) ||
            (source && request->caller.id &&
             !submission_of_source(request->db, request->caller.id, slug, source, step, err)) ||
            !request_problem_is_open(request, slug, &is_open, err)) {
            return false;
        }
        cJSON_AddBoolToObject(step, "solved", solved);
        if (!readable) {
            cJSON_DeleteItemFromObjectCaseSensitive(step, "source");
        }
        next = step->next;
        if (!is_open) {
            cJSON_Delete(cJSON_DetachItemViaPointer(steps, step));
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
