#include "server/site/tracks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "protocol/language.h"

#define RUNG_PREFIX "ladder-"
#define MAX_RUNGS 99

// `solution` and `text` may be NULL.
static bool add_step(cJSON *steps, const struct problem *problem,
                     const struct problem_solution *solution, const char *title, const char *text,
                     struct error *err)
{
    cJSON *step = cJSON_CreateObject();
    cJSON_AddItemToArray(steps, step);
    json_add_text(step, "title", title);
    cJSON_AddStringToObject(step, "problem", problem->slug);
    cJSON_AddStringToObject(step, "problem_title", problem->title);
    if (text) {
        cJSON_AddStringToObject(step, "text", text);
    }
    if (!solution) {
        return true;
    }
    AUTO_BUFFER struct buffer source = {.limit_bytes = SOURCE_MAX_BYTES};
    bool ok = text_file_read(solution->path, &source, err);
    json_add_text(step, "solution", solution->name);
    json_add_text(step, "language", language_names[language_of_path(solution->path)]);
    json_add_bytes(step, "source", buffer_text(&source), source.bytes);
    return ok;
}

// "shared-memory" becomes "Shared memory".
static char *title_from(const char *idea)
{
    char *title = string_copy(idea);
    for (char *dash = title; (dash = strchr(dash, '-'));) {
        *dash = ' ';
    }
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

// The N of a right solution named ladder-N-IDEA, or -1.
static long rung_of(const struct problem_solution *solution, const char **idea)
{
    if (solution->verdict != VERDICT_ACCEPTED || !text_starts_with(solution->name, RUNG_PREFIX)) {
        return -1;
    }
    char *end = NULL;
    long rung = strtol(solution->name + strlen(RUNG_PREFIX), &end, 10);
    *idea = end + 1;
    return *end == '-' ? rung : -1;
}

static bool add_ladder(cJSON *steps, const struct problem *problem, struct error *err)
{
    for (long rung = 0; rung <= MAX_RUNGS; rung++) {
        for (size_t i = 0; i < problem->solution_count; i++) {
            const char *idea = NULL;
            if (rung_of(&problem->solutions[i], &idea) != rung) {
                continue;
            }
            AUTO_FREE char *title = title_from(idea);
            if (!add_step(steps, problem, &problem->solutions[i], title, NULL, err)) {
                return false;
            }
        }
    }
    return true;
}

static bool find_solution(const struct problem *problem, const char *name,
                          const struct problem_solution **solution, struct error *err)
{
    for (size_t i = 0; i < problem->solution_count; i++) {
        if (strcmp(problem->solutions[i].name, name) == 0) {
            *solution = &problem->solutions[i];
            return true;
        }
    }
    return error_set(err, ERROR_INVALID, "%s has no solution \"%s\"", problem->slug, name);
}

static bool read_step(const cJSON *written, const struct catalogue *catalogue, cJSON *steps,
                      struct error *err)
{
    const char *slug = NULL;
    if (!json_get_string(written, "problem", &slug, err)) {
        return false;
    }
    const struct problem *problem = catalogue_find(catalogue, slug);
    if (!problem) {
        return true;
    }
    if (json_bool_or(written, "ladder", false)) {
        return add_ladder(steps, problem, err);
    }
    const char *name = json_string_or(written, "solution", NULL);
    const struct problem_solution *solution = NULL;
    return (!name || find_solution(problem, name, &solution, err)) &&
           add_step(steps, problem, solution, json_string_or(written, "title", problem->title),
                    json_string_or(written, "text", NULL), err);
}

static bool read_track(const cJSON *written, const struct catalogue *catalogue, cJSON *tracks,
                       struct error *err)
{
    AUTO_JSON cJSON *track = cJSON_CreateObject();
    const char *const keys[] = {"slug", "title", "summary"};
    for (size_t i = 0; i < ARRAY_COUNT(keys); i++) {
        const char *value = NULL;
        if (!json_get_string(written, keys[i], &value, err)) {
            return false;
        }
        cJSON_AddStringToObject(track, keys[i], value);
    }
    cJSON *steps = cJSON_AddArrayToObject(track, "steps");
    const cJSON *written_steps = json_member(written, "steps");
    const cJSON *step = NULL;
    cJSON_ArrayForEach (step, written_steps) {
        if (!read_step(step, catalogue, steps, err)) {
            return error_prefix(err, "track %s", json_string_or(track, "slug", ""));
        }
    }
    if (cJSON_GetArraySize(steps) > 0) {
        cJSON_AddItemToArray(tracks, TAKE(track));
    }
    return true;
}

bool tracks_load(const char *path, const struct catalogue *catalogue, cJSON **tracks,
                 struct error *err)
{
    AUTO_BUFFER struct buffer text = {0};
    AUTO_JSON cJSON *written = NULL;
    if (!text_file_read(path, &text, err)) {
        return false;
    }
    AUTO_JSON cJSON *loaded = cJSON_CreateArray();
    bool ok = json_parse(buffer_text(&text), text.bytes, &written, err);
    const cJSON *track = NULL;
    cJSON_ArrayForEach (track, written) {
        ok = ok && read_track(track, catalogue, loaded, err);
    }
    if (!ok) {
        return error_prefix(err, "%s", path);
    }
    *tracks = TAKE(loaded);
    return true;
}
