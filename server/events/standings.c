#include "server/events/standings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "db/entrants.h"
#include "db/par.h"

void standings_free(struct standings *standings)
{
    free(standings->rows);
    free(standings->cells);
    cJSON_Delete(standings->stored);
    *standings = (struct standings){0};
}

struct score_rules standings_rules(const struct event *event, bool frozen)
{
    bool by_speed = strcmp(json_string_or(event->json, "scoring", ""), "speed") == 0;
    enum scoring contest_scoring = by_speed ? SCORING_SPEED : SCORING_SOLVED;
    bool by_first_failure =
        strcmp(json_string_or(event->json, "scoring", ""), "first_failure") == 0;
    struct score_rules rules = {
        .scoring = event->kind == EVENT_SCREEN ? SCORING_CREDIT : contest_scoring,
        .problem_count = (size_t)event_setting(event, "problem_count"),
        .starts_ms = event->starts_ms,
        .hidden_from_ms = frozen ? event->freeze_ms : 0,
        .penalty_minutes = event_setting(event, "penalty_minutes"),
        .speed_percent = event_setting(event, "speed_percent"),
        .modelled = !by_first_failure &&
                    strcmp(json_string_or(event->json, "device", ""), "emulator") == 0};
    for (size_t i = 0; event_problem(event, i); i++) {
        rules.weights[i] = (int64_t)json_number_or(json_member(event->json, "weights"),
                                                   event_problem(event, i), 1);
    }
    return rules;
}

static void make_rows(struct standings *standings, const struct event *event)
{
    const cJSON *entrants = json_member(standings->stored, "entrants");
    size_t count = (size_t)cJSON_GetArraySize(entrants);
    size_t width = standings->rules.problem_count;
    standings->rows = memory_new(count + 1, sizeof *standings->rows);
    standings->cells = memory_new(count * width + 1, sizeof *standings->cells);
    const cJSON *entrant = NULL;
    cJSON_ArrayForEach (entrant, entrants) {
        bool changes = json_integer(entrant, "id") == standings->view.entrant.id;
        if (changes ? standings->view.entrant.disqualified
                    : json_integer(entrant, "disqualified")) {
            continue;
        }
        int64_t extra_ms =
            changes ? standings->view.entrant.extra_ms : json_integer(entrant, "extra_ms");
        size_t i = standings->count++;
        standings->rows[i] = (struct row){
            .entrant_id = json_integer(entrant, "id"),
            .name = json_string_or(entrant, "name", ""),
            .preview = json_integer(entrant, "preview"),
            .ends_ms = event->kind == EVENT_CONTEST ? event->ends_ms + extra_ms : INT64_MAX,
            .cells = standings->cells + i * width};
    }
}

// One pass over the attempts. Of a problem's costs, only those of its newest model count.
struct pass {
    struct standings *standings;
    const struct event *event;
    struct row *row;
    int64_t newest_models[EVENT_MAX_PROBLEMS];
    bool is_outdated; // it has counted a cost whose model then proved old
};

static bool counts(const struct pass *pass, const struct stored_attempt *stored)
{
    const struct standings_view *view = &pass->standings->view;
    bool disqualified =
        stored->attempt.id == view->entry.id ? view->entry.disqualified : stored->disqualified;
    return stored->is_round ? pass->standings->final
                            : !disqualified && stored->attempt.created_ms < pass->row->ends_ms;
}

static struct attempt measure(struct pass *pass, const struct stored_attempt *stored)
{
    struct attempt attempt = stored->attempt;
    if (pass->standings->rules.modelled) {
        int64_t *newest = &pass->newest_models[stored->position];
        int64_t model = attempt.judged ? stored->cost_model : 0;
        pass->is_outdated |= *newest && model > *newest;
        *newest = model > *newest ? model : *newest;
        attempt.time_us = model == *newest ? stored->cost : 0;
    }
    return attempt;
}

static void keep_least(double *least, double value)
{
    *least = *least > 0 && *least < value ? *least : value;
}

static void add_staff_attempt(void *context, const struct stored_attempt *stored)
{
    struct pass *pass = context;
    struct attempt attempt = counts(pass, stored) ? measure(pass, stored) : (struct attempt){0};
    if (attempt.judged && attempt.verdict == VERDICT_ACCEPTED && attempt.fit &&
        attempt.time_us > 0) {
        keep_least(&pass->standings->latest_staff_us[stored->position], attempt.time_us);
        if (attempt.id <= pass->event->calibrated_id) {
            keep_least(&pass->standings->staff_us[stored->position], attempt.time_us);
        }
    }
}

static void add_attempt(void *context, const struct stored_attempt *stored)
{
    struct pass *pass = context;
    if (!counts(pass, stored)) {
        return;
    }
    struct attempt attempt = measure(pass, stored);
    struct cell *cell = &pass->row->cells[stored->position];
    if (stored->is_round) {
        score_round(cell, &attempt);
    } else {
        pass->row->entries++;
        score_attempt(&pass->standings->rules, cell, &attempt);
    }
}

static bool fall_back_on_par(struct db *db, const struct event *screen, struct standings *standings,
                             struct error *err)
{
    double kept[EVENT_MAX_PROBLEMS] = {0};
    double latest[EVENT_MAX_PROBLEMS] = {0};
    if (!par_read_screen(db, screen->id, standings->view.rejudged, kept, latest, err)) {
        return false;
    }
    for (size_t i = 0; i < standings->rules.problem_count; i++) {
        double par = screen->calibrated_id == INT64_MAX ? latest[i] : kept[i];
        standings->uses_par[i] = standings->staff_us[i] == 0 && par > 0;
        if (standings->uses_par[i]) {
            standings->staff_us[i] = par;
        }
        if (standings->latest_staff_us[i] == 0) {
            standings->latest_staff_us[i] = latest[i];
        }
    }
    return true;
}

static bool find_staff_times(struct db *db, struct pass *pass, struct error *err)
{
    struct standings *standings = pass->standings;
    memset(standings->staff_us, 0, sizeof standings->staff_us);
    memset(standings->latest_staff_us, 0, sizeof standings->latest_staff_us);
    for (pass->row = standings->rows; pass->row < standings->rows + standings->count; pass->row++) {
        if (pass->row->preview &&
            !attempts_visit(db, pass->row->entrant_id, standings->view.rejudged, add_staff_attempt,
                            pass, err)) {
            return false;
        }
    }
    return pass->event->kind != EVENT_SCREEN || fall_back_on_par(db, pass->event, standings, err);
}

static bool fill_cells(struct db *db, struct pass *pass, struct error *err)
{
    struct standings *standings = pass->standings;
    for (pass->row = standings->rows; pass->row < standings->rows + standings->count; pass->row++) {
        pass->row->entries = 0;
        for (size_t i = 0; i < standings->rules.problem_count; i++) {
            pass->row->cells[i] = (struct cell){.staff_us = standings->staff_us[i]};
        }
        if (!attempts_visit(db, pass->row->entrant_id, standings->view.rejudged, add_attempt, pass,
                            err)) {
            return false;
        }
    }
    return true;
}

static bool add_attempts(struct db *db, const struct event *event, struct standings *standings,
                         struct error *err)
{
    struct pass pass = {.standings = standings, .event = event};
    do {
        pass.is_outdated = false;
        if (!find_staff_times(db, &pass, err) || !fill_cells(db, &pass, err)) {
            return false;
        }
    } while (pass.is_outdated);
    return true;
}

bool standings_load(struct db *db, const struct event *event, struct standings_view view,
                    struct standings *standings, struct error *err)
{
    struct batch finals;
    standings->stored = cJSON_CreateObject();
    bool applying = false;
    if (!rejudge_is_being_applied(db, event->id, &applying, err) ||
        !batch_read(db, event->id, PURPOSE_FINAL, &finals, err) ||
        !entrants_for_scoring(db, event->id, view.blind, view.only_id, standings->stored, err)) {
        return false;
    }
    standings->rules = standings_rules(event, view.frozen);
    view.rejudged |= applying;
    standings->view = view;
    standings->final = finals.total && finals.done == finals.total && !view.frozen &&
                       !view.rejudged && !view.without_finals;
    make_rows(standings, event);
    if (!add_attempts(db, event, standings, err)) {
        return false;
    }
    score_finish(&standings->rules, standings->rows, standings->count);
    return true;
}

const struct row *standings_find(const struct standings *standings, int64_t entrant_id)
{
    for (size_t i = 0; i < standings->count; i++) {
        if (standings->rows[i].entrant_id == entrant_id) {
            return &standings->rows[i];
        }
    }
    return NULL;
}

static void add_if_any(cJSON *into, const char *key, double value)
{
    if (value > 0) {
        cJSON_AddNumberToObject(into, key, value);
    }
}

static void describe_final(const struct cell *cell, cJSON *into)
{
    cJSON_AddNumberToObject(into, "rounds", cell->timed_rounds + cell->failed_rounds);
    cJSON_AddNumberToObject(into, "failed", cell->failed_rounds);
    cJSON_AddBoolToObject(into, "tied", cell->tied);
    if (cell->timed_rounds) {
        cJSON_AddNumberToObject(into, "median_us", cell->time_us);
        cJSON_AddNumberToObject(into, "spread_us", cell->spread_us);
    }
}

static void describe_cell(const struct score_rules *rules, const struct cell *cell, cJSON *into)
{
    cJSON_AddBoolToObject(into, "solved", cell->solved);
    cJSON_AddNumberToObject(into, "attempts", cell->attempts);
    cJSON_AddNumberToObject(into, "pending", cell->pending);
    cJSON_AddNumberToObject(into, "points", cell->points);
    add_if_any(into, "submission", (double)cell->submission_id);
    add_if_any(into, rules->modelled ? "cost" : "time_us", cell->time_us);
    if (cell->best) {
        cJSON_AddTrueToObject(into, "best");
    }
    if (cell->first) {
        cJSON_AddTrueToObject(into, "first");
    }
    if (rules->scoring == SCORING_SOLVED && cell->solved) {
        json_add_integer(into, "minute", score_minute(rules, cell));
    }
    if (rules->scoring == SCORING_CREDIT) {
        cJSON_AddNumberToObject(into, "correctness", cell->correctness);
    }
    if (cell->staff_us > 0) {
        cJSON_AddNumberToObject(into, "speed", cell->speed);
        cJSON_AddNumberToObject(into, rules->modelled ? "staff_cost" : "staff_us", cell->staff_us);
    }
    if (cell->timed_rounds || cell->failed_rounds) {
        describe_final(cell, cJSON_AddObjectToObject(into, "final"));
    }
}

void row_add_cells(const struct standings *standings, const struct event *event,
                   const struct row *row, cJSON *into)
{
    cJSON *cells = cJSON_AddArrayToObject(into, "cells");
    for (size_t i = 0; i < standings->rules.problem_count; i++) {
        cJSON *cell = json_append_object(cells);
        cJSON_AddStringToObject(cell, "problem", event_problem(event, i));
        describe_cell(&standings->rules, &row->cells[i], cell);
    }
}

cJSON *row_json(const struct standings *standings, const struct event *event, const struct row *row)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "rank", row->rank);
    json_add_integer(json, "entrant", row->entrant_id);
    cJSON_AddStringToObject(json, "name", row->name);
    cJSON_AddNumberToObject(json, "points", row->points);
    cJSON_AddNumberToObject(json, "solved", row->solved);
    json_add_integer(json, "penalty_minutes", row->penalty_minutes);
    row_add_cells(standings, event, row, json);
    return json;
}
