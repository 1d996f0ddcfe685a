#include "server/api/starters.h"

#include "base/memory.h"
#include "catalogue/starter.h"
#include "catalogue/triton_starter.h"
#include "db/candidates.h"

char *starter_of(const struct problem *problem, enum language language)
{
    return language == LANGUAGE_TRITON ? triton_starter(problem) : string_copy(problem->starter);
}

bool starters_read(const struct request *request, struct starter_key key, char **starter,
                   struct error *err)
{
    const struct problem *problem = NULL;
    AUTO_JSON cJSON *kept = NULL;
    if (!request_problem(request, key.problem, &problem, err) ||
        !starter_find(request->db, key, &kept, err)) {
        return false;
    }
    const char *source = json_string_or(kept, "source", NULL);
    *starter = source ? string_copy(source)
               : kept ? starter_empty(problem)
                      : starter_of(problem, key.language);
    return true;
}

bool starters_add(struct request *request, const char *slug, struct error *err)
{
    struct sitting sitting = {0};
    if (request->caller.role == ROLE_CANDIDATE &&
        !sitting_find(request->db, 0, request->caller.id, &sitting, err)) {
        return false;
    }
    cJSON *starters = cJSON_AddObjectToObject(request->reply, "starters");
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        AUTO_FREE char *starter = NULL;
        if (!starters_read(request, (struct starter_key){sitting.id, slug, language}, &starter,
                           err)) {
            return false;
        }
        cJSON_AddStringToObject(starters, language_names[language], starter);
        if (language == LANGUAGE_CUDA) {
            cJSON_ReplaceItemInObjectCaseSensitive(request->reply, "starter",
                                                   cJSON_CreateString(starter));
        }
    }
    return true;
}

bool starters_keep(const struct request *request, const struct event *screen, int64_t candidate_id,
                   struct error *err)
{
    const char *slug = NULL;
    for (size_t i = 0; (slug = event_problem(screen, i)); i++) {
        const struct problem *problem = catalogue_find(&request->site->catalogue, slug);
        for (enum language language = 0; problem && language < LANGUAGE_COUNT; language++) {
            AUTO_FREE char *starter = starter_of(problem, language);
            if (!starter_save(request->db, (struct starter_key){candidate_id, slug, language},
                              starter, err)) {
                return false;
            }
        }
    }
    return true;
}
