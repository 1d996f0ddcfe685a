// Candidates' links: from a pasted list, for a preview, replaced and revoked.
#include <string.h>

#include "base/memory.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"
#include "server/api/screens.h"
#include "server/events/sheet.h"

#define NAMES_MAX 500

static const char *const headings[] = {"name",          "fullname",     "candidate",
                                       "candidatename", "firstname",    "givenname",
                                       "email",         "emailaddress", NULL};
static const char *const first_headings[] = {"fullname", "candidatename", "firstname", "givenname",
                                             "name",     "candidate",     NULL};
static const char *const last_headings[] = {"lastname", "surname", "familyname", NULL};

static void add_path(const struct secret *secret, cJSON *into)
{
    AUTO_FREE char *path = string_format("/screen#%s", secret->text);
    cJSON_AddStringToObject(into, "path", path);
}

// `link` has a `name` and any `email`, and gets the rest of its members.
static bool invite(struct request *request, const struct event *screen, struct intake *intake,
                   bool preview, cJSON *link, struct error *err)
{
    struct secret secret = secret_new();
    struct secret hash = secret_hash(secret.text);
    struct new_candidate candidate = {.name = json_string_or(link, "name", ""),
                                      .email = json_string_or(link, "email", NULL),
                                      .preview = preview,
                                      .created_ms = request->now_ms,
                                      .expires_ms = request->now_ms +
                                                    event_setting(screen, "link_days") * DAY_MS,
                                      .link_hash = hash.text};
    int64_t id = 0;
    if (!candidate_insert(request->db, intake, &candidate, &id, err)) {
        return false;
    }
    json_add_integer(link, "id", id);
    json_add_integer(link, "expires_ms", candidate.expires_ms);
    add_path(&secret, link);
    return true;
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

static void read_row(const cJSON *header, const cJSON *row, cJSON *into)
{
    AUTO_BUFFER struct buffer name = {0};
    AUTO_BUFFER struct buffer email = {0};
    read_person(header, row, &name, &email);
    const char *shown = name.bytes ? name.data : email.data;
    if (!shown || name.bytes > NAME_MAX_BYTES || email.bytes > NAME_MAX_BYTES) {
        sheet_skip(json_member(into, "skipped"), row,
                   shown ? "the name or email is too long" : "there is no name");
        return;
    }
    cJSON *link = json_append_object(json_member(into, "links"));
    cJSON_AddStringToObject(link, "name", shown);
    cJSON_AddItemToObject(link, "email", email.data ? cJSON_CreateString(email.data) : NULL);
}

static bool invite_all(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    bool ok = request_event(request, POWER_MANAGE, &screen, err) &&
              txn_begin(request->db, &txn, err) &&
              intake_begin(request->db, screen.id, &intake, err);
    cJSON *link = NULL;
    cJSON_ArrayForEach (link, json_member(request->reply, "links")) {
        ok = ok && invite(request, &screen, &intake, false, link, err);
    }
    return ok && txn_commit(&txn, err);
}

static bool read_names(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_JSON cJSON *rows = NULL;
    const char *names = NULL;
    if (!request_event(request, POWER_MANAGE, &screen, err) ||
        !request_words(request, "names", SIZE_MAX, &names, err) ||
        !sheet_parse(names, NAMES_MAX, &rows, err)) {
        return false;
    }
    cJSON_AddArrayToObject(request->reply, "links");
    cJSON_AddArrayToObject(request->reply, "skipped");
    const cJSON *header = sheet_header(rows, headings);
    for (const cJSON *row = header ? header->next : rows->child; row; row = row->next) {
        read_row(header, row, request->reply);
    }
    return request_return_to_loop(request, invite_all);
}

bool candidates_create(struct request *request, struct error *err)
{
    (void)err;
    return request_use_reader(request, read_names);
}

bool preview_create(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_ROLLBACK struct txn txn = {0};
    struct intake intake;
    cJSON_AddStringToObject(request->reply, "name", request->caller.name);
    return request_event(request, POWER_REVIEW, &screen, err) &&
           txn_begin(request->db, &txn, err) &&
           intake_begin(request->db, screen.id, &intake, err) &&
           invite(request, &screen, &intake, true, request->reply, err) && txn_commit(&txn, err);
}

bool candidate_link_replace(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    AUTO_JSON cJSON *candidate = cJSON_CreateObject();
    struct sitting sitting;
    struct secret secret = secret_new();
    if (!request_candidate(request, POWER_MANAGE, &screen, &sitting, err) ||
        !candidate_set_link(request->db, sitting.id, secret_hash(secret.text).text, request->now_ms,
                            err) ||
        !candidate_read(request->db, sitting.id, false, candidate, err)) {
        return false;
    }
    const char *const told[] = {"id", "name", "email", "expires_ms"};
    for (size_t i = 0; i < ARRAY_COUNT(told); i++) {
        cJSON_AddItemToObject(request->reply, told[i],
                              cJSON_DetachItemFromObject(candidate, told[i]));
    }
    add_path(&secret, request->reply);
    return true;
}

bool candidate_link_revoke(struct request *request, struct error *err)
{
    AUTO_EVENT struct event screen = {0};
    struct sitting sitting;
    return request_candidate(request, POWER_MANAGE, &screen, &sitting, err) &&
           candidate_set_link(request->db, sitting.id, NULL, request->now_ms, err);
}
