// An event's results as CSV.
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "db/contacts.h"
#include "db/entrants.h"
#include "server/api/events.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/events/sheet.h"

// Members of a Row with its Entrant, or of a Candidate, and then of each Cell. Each ends with NULL.
static const char *const columns[][10] = {
    [EVENT_CONTEST] = {"rank", "name", "members", "points", "solved", "penalty_minutes"},
    [EVENT_SCREEN] = {"name", "email", "state", "score", "started_ms", "finished_ms", "pastes"},
};
static const char *const cell_columns[][6] = {
    [EVENT_CONTEST] = {"points", "attempts", "time_us", "minute"},
    [EVENT_SCREEN] = {"points", "correctness", "speed", "time_us", "attempts"},
};
static const char *const modelled_columns[][6] = {
    [EVENT_CONTEST] = {"points", "attempts", "cost", "minute"},
    [EVENT_SCREEN] = {"points", "correctness", "speed", "cost", "attempts"},
};

// A contest that is scored by solving keeps its columns on any device.
static const char *const *cell_columns_of(const struct event *event,
                                          const struct standings *standings)
{
    bool by_cost = standings->rules.modelled && standings->rules.scoring != SCORING_SOLVED;
    return (by_cost ? modelled_columns : cell_columns)[event->kind];
}

static bool is_moment(const char *column)
{
    return strstr(column, "_ms") != NULL;
}

static void put_header(struct buffer *sheet, const struct event *event,
                       const struct standings *standings)
{
    for (const char *const *column = columns[event->kind]; *column; column++) {
        AUTO_FREE char *heading = is_moment(*column)
                                      ? string_format("%.*s_utc", (int)strlen(*column) - 3, *column)
                                      : string_copy(*column);
        sheet_put_text(sheet, heading);
    }
    for (size_t i = 0; event_problem(event, i); i++) {
        for (const char *const *column = cell_columns_of(event, standings); *column; column++) {
            AUTO_FREE char *heading = string_format("%s %s", event_problem(event, i), *column);
            sheet_put_text(sheet, heading);
        }
    }
    if (event->kind == EVENT_SCREEN) {
        sheet_put_text(sheet, "decision");
    } else {
        sheet_put_text(sheet, "full_names");
        sheet_put_text(sheet, "emails");
    }
    sheet_end_row(sheet);
}

static void put_value(struct buffer *sheet, const cJSON *record, const char *column)
{
    const cJSON *value = json_member(record, column);
    if (cJSON_IsString(value)) {
        sheet_put_text(sheet, value->valuestring);
    } else if (cJSON_IsArray(value)) {
        AUTO_BUFFER struct buffer joined = {0};
        for (const cJSON *item = value->child; item; item = item->next) {
            buffer_printf(&joined, "%s%s", item->valuestring, item->next ? " " : "");
        }
        sheet_put_text(sheet, buffer_text(&joined));
    } else if (value && is_moment(column)) {
        time_t seconds = json_integer(record, column) / 1000;
        char text[32];
        strftime(text, sizeof text, "%F %T", gmtime_r(&seconds, &(struct tm){0}));
        sheet_put_text(sheet, text);
    } else {
        sheet_put_number(sheet, json_number_or(record, column, NAN));
    }
}

static void put_contacts(struct buffer *sheet, const cJSON *record, const char *key)
{
    AUTO_BUFFER struct buffer joined = {0};
    const cJSON *contact = NULL;
    cJSON_ArrayForEach (contact, json_member(record, "contacts")) {
        if (json_member(contact, key)) {
            buffer_printf(&joined, "%s%s", joined.bytes ? "; " : "",
                          json_string_or(contact, key, ""));
        }
    }
    sheet_put_text(sheet, buffer_text(&joined));
}

static bool put_row(struct request *request, const struct event *event,
                    const struct standings *standings, const struct row *row, struct buffer *sheet,
                    struct error *err)
{
    bool contest = event->kind == EVENT_CONTEST;
    AUTO_JSON cJSON *record = contest ? row_json(standings, event, row) : cJSON_CreateObject();
    if (contest ? !entrant_read(request->db, row->entrant_id, record, err) ||
                      !contacts_list_members(request->db, row->entrant_id, record, err)
                : !candidate_describe(request, event, standings, row->entrant_id, record, err)) {
        return false;
    }
    bool took_part = contest || json_member(record, "started_ms");
    if (!took_part) {
        cJSON_DeleteItemFromObjectCaseSensitive(record, "score");
        cJSON_DeleteItemFromObjectCaseSensitive(record, "pastes");
    }
    for (const char *const *column = columns[event->kind]; *column; column++) {
        put_value(sheet, record, *column);
    }
    const cJSON *cells = json_member(record, "cells");
    const cJSON *cell = NULL;
    cJSON_ArrayForEach (cell, cells) {
        for (const char *const *column = cell_columns_of(event, standings); *column; column++) {
            put_value(sheet, took_part ? cell : NULL, *column);
        }
    }
    if (contest) {
        put_contacts(sheet, record, "full_name");
        put_contacts(sheet, record, "email");
    } else {
        put_value(sheet, record, "decision");
    }
    sheet_end_row(sheet);
    return true;
}

bool results_export(struct request *request, struct error *err)
{
    AUTO_EVENT struct event event = {0};
    AUTO_STANDINGS struct standings standings = {0};
    if (!request_standings(request, &event, &standings, err)) {
        return false;
    }
    AUTO_BUFFER struct buffer sheet = {0};
    put_header(&sheet, &event, &standings);
    for (const struct row *row = standings.rows; row < standings.rows + standings.count; row++) {
        if (!row->preview && !put_row(request, &event, &standings, row, &sheet, err)) {
            return false;
        }
    }
    AUTO_FREE char *name =
        string_format("%s-%" PRId64 ".csv", event_kind_name(event.kind), event.id);
    http_name_download(request->exchange, name);
    http_respond(request->exchange, 200, "text/csv; charset=utf-8", buffer_text(&sheet));
    return true;
}
