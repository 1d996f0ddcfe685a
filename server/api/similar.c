// Entries that are alike, for staff to look at.
#include "base/memory.h"
#include "db/submissions.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/api/starters.h"
#include "server/events/similarity.h"
#include "server/site/submission_view.h"

#define COMPARED_MAX 500
#define PAIRS_MAX 50

struct compared {
    const struct row *row;
    int64_t submission_id;
    struct likeness likeness;
};

struct comparison {
    struct compared entries[COMPARED_MAX];
    size_t count;
};

struct pair {
    const struct compared *a;
    const struct compared *b;
    double share;
};

static void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        likeness_free(&comparison->entries[i].likeness);
    }
}

// Without what its author's starter had.
static bool read_likeness(const struct request *request, const cJSON *submission,
                          struct likeness *likeness, struct error *err)
{
    struct starter_key key = {.problem = json_string_or(submission, "problem", ""),
                              .language = language_of_json(submission)};
    AUTO_FREE char *source = NULL;
    if (!submission_entrant(request->db, json_integer(submission, "id"), &key.entrant_id, err) ||
        !starters_read(request, key, &source, err)) {
        return false;
    }
    AUTO_LIKENESS struct likeness starter = {0};
    likeness_make(source, key.language, NULL, &starter);
    likeness_make(json_string_or(submission, "source", ""), key.language, &starter, likeness);
    return true;
}

static bool gather(struct request *request, const struct standings *standings, size_t problem,
                   struct comparison *comparison, struct error *err)
{
    for (size_t i = 0; i < standings->count && comparison->count < COMPARED_MAX; i++) {
        int64_t id = standings->rows[i].cells[problem].submission_id;
        AUTO_JSON cJSON *submission = cJSON_CreateObject();
        if (!id || standings->rows[i].preview) {
            continue;
        }
        if (!submission_read(request->db, id, submission, err)) {
            return false;
        }
        struct compared *entry = &comparison->entries[comparison->count++];
        *entry = (struct compared){.row = &standings->rows[i], .submission_id = id};
        if (!read_likeness(request, submission, &entry->likeness, err)) {
            return false;
        }
    }
    return true;
}

static void add_side(cJSON *pair, const char *key, const struct compared *entry)
{
    cJSON *side = cJSON_AddObjectToObject(pair, key);
    json_add_integer(side, "entrant", entry->row->entrant_id);
    cJSON_AddStringToObject(side, "name", entry->row->name);
    json_add_integer(side, "submission", entry->submission_id);
}

static void add_closest_pairs(const struct comparison *comparison, cJSON *into)
{
    struct pair closest[PAIRS_MAX + 1] = {0};
    const struct compared *end = comparison->entries + comparison->count;
    for (const struct compared *a = comparison->entries; a < end; a++) {
        for (const struct compared *b = a + 1; b < end; b++) {
            struct pair pair = {a, b, likeness_share(&a->likeness, &b->likeness)};
            size_t place = PAIRS_MAX;
            for (; place > 0 && closest[place - 1].share < pair.share; place--) {
                closest[place] = closest[place - 1];
            }
            closest[place] = pair;
        }
    }
    cJSON *pairs = cJSON_AddArrayToObject(into, "pairs");
    for (size_t i = 0; i < PAIRS_MAX && closest[i].a; i++) {
        cJSON *pair = json_append_object(pairs);
        add_side(pair, "a", closest[i].a);
        add_side(pair, "b", closest[i].b);
        cJSON_AddNumberToObject(pair, "share", closest[i].share);
    }
}

bool similar_pairs_get(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_STANDINGS struct standings standings = {0};
    CLEANUP(comparison_free) struct comparison comparison = {0};
    size_t problem = 0;
    if (!request_standings(request, &event, &standings, err) ||
        !request_event_problem(request, &event, &problem, err) ||
        !gather(request, &standings, problem, &comparison, err)) {
        return false;
    }
    cJSON_AddStringToObject(request->reply, "problem", event_problem(&event, problem));
    txn_rollback(&request->snapshot);
    add_closest_pairs(&comparison, request->reply);
    return true;
}

static bool read_side(struct request *request, int64_t id, cJSON *into, struct error *err)
{
    enum sight sight = SIGHT_NONE;
    return request_submission(request, id, SIGHT_REVIEW, &sight, err) &&
           submission_read(request->db, id, into, err);
}

bool side_by_side_get(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *a = cJSON_CreateObject();
    AUTO_JSON cJSON *b = cJSON_CreateObject();
    int64_t id = 0;
    int64_t other_id = 0;
    if (!request_id(request, &id, err) || !read_side(request, id, a, err) ||
        !request_integer(request, "with", 1, INT64_MAX, &other_id, err) ||
        !(other_id || error_set(err, ERROR_INVALID, "name the other submission in \"with\"")) ||
        !read_side(request, other_id, b, err)) {
        return false;
    }
    AUTO_LIKENESS struct likeness left = {0};
    AUTO_LIKENESS struct likeness right = {0};
    if (!read_likeness(request, a, &left, err) || !read_likeness(request, b, &right, err) ||
        !submission_hide_name(request, id, a, err) ||
        !submission_hide_name(request, other_id, b, err)) {
        return false;
    }
    cJSON_AddStringToObject(request->reply, "a_source", json_string_or(a, "source", ""));
    cJSON_AddStringToObject(request->reply, "b_source", json_string_or(b, "source", ""));
    cJSON_AddStringToObject(request->reply, "a_language", language_names[language_of_json(a)]);
    cJSON_AddStringToObject(request->reply, "b_language", language_names[language_of_json(b)]);
    cJSON_AddNumberToObject(request->reply, "share", likeness_share(&left, &right));
    likeness_add_matches(&left, &right, request->reply);
    return true;
}
