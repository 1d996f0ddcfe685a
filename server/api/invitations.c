// Candidates' links: from a pasted list, for a preview, replaced and revoked.
#include <string.h>

#include "base/memory.h"
#include "server/api/screens.h"
#include "server/handlers.h"
#include "server/secret.h"
#include "server/sheet.h"

#define NAMES_MAX 500

static const char *const headings[] = {"name",          "fullname",     "candidate",
                                       "candidatename", "firstname",    "givenname",
                                       "email",         "emailaddress", NULL};
static const char *const first_headings[] = {"fullname", "candidatename", "firstname", "givenname",
                                             "name",     "candidate",     NULL};
static const char *const last_headings[] = {"lastname", "surname", "familyname", NULL};

static bool issue_link(struct request *request, int64_t id, cJSON *into, struct error *err)
{
    struct secret secret = secret_new();
    AUTO_JSON cJSON *candidate = cJSON_CreateObject();
    if (!candidate_set_link(request->db, id, secret_hash(secret.text).text, request->now_ms, err) ||
        !candidate_read(request->db, id, false, candidate, err)) {
        return false;
    }
    const char *const told[] = {"id", "name", "email", "expires_ms"};
    for (size_t i = 0; i < ARRAY_COUNT(told); i++) {
        cJSON_AddItemToObject(into, told[i], cJSON_DetachItemFromObject(candidate, told[i]));
    }
    AUTO_FREE char *path = string_format("/screen#%s", secret.text);
    cJSON_AddStringToObject(into, "path", path);
    return true;
}

static bool invite(struct request *request, const struct new_candidate *candidate, cJSON *into,
                   struct error *err)
{
    int64_t id = 0;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(request->db, &txn, err) &&
           candidate_insert(request->db, candidate, &id, err) &&
           issue_link(request, id, into, err) && txn_commit(&txn, err);
}

// A word with an @ is the email, in whichever column. Without a header, all other words are the
// name.
static void read_person(const cJSON *header, const cJSON *row, struct buffer *name,
                        struct buffer *email)
{
    int first = sheet_column(header, first_headings);
    int last = sheet_column(header, last_headings);
    for (int column = 0; column < cJSON_GetArraySize(json_member(row, "cells")); column++) {
        AUTO_FREE char *cell = string_copy(sheet_cell(row, column));
        char *rest = NULL;
        for (const char *word = strtok_r(cell, " <>", &rest); word;
             word = strtok_r(NULL, " <>", &rest)) {
            if (!email->bytes && strchr(word + 1, '@')) {
                buffer_puts(email, word);
            } else if (!header || column == first || column == last) {
                buffer_printf(name, "%s%s", name->bytes ? " " : "", word);
            }
        }
    }
}

static bool invite_row(struct request *request, const struct event *screen, const cJSON *header,
                       const cJSON *row, struct error *err)
{
    AUTO_BUFFER struct buffer name = {0};
    AUTO_BUFFER struct buffer email = {0};
    read_person(header, row, &name, &email);
    struct new_candidate candidate = {.event_id = screen->id,
                                      .name = name.bytes ? name.data : email.data,
                                      .email = email.data,
                                      .created_ms = request->now_ms};
    if (!candidate.name || name.bytes > NAME_MAX_BYTES || email.bytes > NAME_MAX_BYTES) {
        sheet_skip(json_member(request->reply, "skipped"), row,
                   candidate.name ? "the name or email is too long" : "there is no name");
        return true;
    }
    return invite(request, &candidate, json_append_object(json_member(request->reply, "links")),
                  err);
}

bool candidates_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_JSON cJSON *rows = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    const char *names = NULL;
    if (!request_event(request, POWER_MANAGE, &screen, err) ||
        !request_words(request, "names", SIZE_MAX, &names, err) ||
        !sheet_parse(names, NAMES_MAX, &rows, err) || !txn_begin(request->db, &txn, err)) {
        return false;
    }
    cJSON_AddArrayToObject(request->reply, "links");
    cJSON_AddArrayToObject(request->reply, "skipped");
    const cJSON *header = sheet_header(rows, headings);
    for (const cJSON *row = header ? header->next : rows->child; row; row = row->next) {
        if (!invite_row(request, &screen, header, row, err)) {
            return false;
        }
    }
    return txn_commit(&txn, err);
}

bool preview_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    return request_event(request, POWER_REVIEW, &screen, err) &&
           invite(request,
                  &(struct new_candidate){screen.id, request->caller.name, NULL, true,
                                          request->now_ms},
                  request->reply, err);
}

bool candidate_link_replace(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           issue_link(request, sitting.id, request->reply, err);
}

bool candidate_link_revoke(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           candidate_set_link(request->db, sitting.id, NULL, request->now_ms, err);
}
