#include "server/site/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "db/revisions.h"
#include "db/settings.h"
#include "server/accounts/rules.h"
#include "server/site/submission_view.h"

#define PAGE_USUAL_ROWS 50
#define PAGE_MAX_ROWS 200

void request_reply(struct request *request, cJSON *reply)
{
    cJSON_Delete(request->reply);
    request->reply = reply;
}

bool request_use_reader(struct request *request, route_handler *read)
{
    BUG_UNLESS(request->db == request->site->db);
    request->next = read;
    return true;
}

bool request_return_to_loop(struct request *request, route_handler *then)
{
    BUG_UNLESS(request->db != request->site->db);
    request->next = then;
    return true;
}

bool request_await_writes(struct request *request, route_handler *read)
{
    request->awaits_writes = true;
    return request_use_reader(request, read);
}

char *request_client(const struct request *request)
{
    return request->caller.id ? string_format("user %" PRId64, request->caller.id)
                              : http_client_address(request->exchange);
}

static bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *value)
{
    size_t digits = strspn(text, "0123456789");
    *value = strtoll(text, NULL, 10);
    return digits && digits <= 18 && !text[digits] && *value >= least && *value <= most;
}

bool request_id(const struct request *request, int64_t *id, struct error *err)
{
    return parse_whole(request->parameter, 1, INT64_MAX, id) ||
           error_set(err, ERROR_NOT_FOUND, "\"%s\" is not an id", request->parameter);
}

bool request_own_submission(struct request *request, int64_t *id, struct error *err)
{
    enum sight sight = SIGHT_NONE;
    return request_id(request, id, err) && request_submission(request, *id, SIGHT_ALL, &sight, err);
}

const char *request_query(const struct request *request, const char *name)
{
    const char *text = http_query(request->exchange, name);
    return text && *text ? text : NULL;
}

bool request_integer(const struct request *request, const char *name, int64_t least, int64_t most,
                     int64_t *value, struct error *err)
{
    const char *text = request_query(request, name);
    return !text || parse_whole(text, least, most, value) ||
           error_set(err, ERROR_INVALID,
                     "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, name, least,
                     most);
}

bool request_switch(const struct request *request, const char *name, bool otherwise)
{
    const char *text = request_query(request, name);
    return text ? strcmp(text, "0") != 0 : otherwise;
}

bool request_page(const struct request *request, struct page *page, struct error *err)
{
    *page = (struct page){.limit = PAGE_USUAL_ROWS};
    return request_integer(request, "limit", 1, PAGE_MAX_ROWS, &page->limit, err) &&
           request_integer(request, "offset", 0, INT32_MAX, &page->offset, err);
}

bool request_text(const struct request *request, const char *key, size_t most_bytes,
                  const char **value, struct error *err)
{
    if (!json_member(request->body, key)) {
        return true;
    }
    return json_get_string(request->body, key, value, err) &&
           (strlen(*value) <= most_bytes ||
            error_set(err, ERROR_INVALID, "\"%s\" is longer than %zu bytes", key, most_bytes));
}

bool request_language(const struct request *request, enum language *language, struct error *err)
{
    const char *name = NULL;
    return request_text(request, "language", KIB, &name, err) &&
           (!name || language_parse(name, language, err));
}

bool request_flag(const struct request *request, const char *key, bool *value, struct error *err)
{
    const cJSON *member = json_member(request->body, key);
    *value = json_bool_or(request->body, key, *value);
    return !member || cJSON_IsBool(member) ||
           error_set(err, ERROR_INVALID, "\"%s\" must be true or false", key);
}

bool request_number(const struct request *request, const char *key, int64_t least, int64_t most,
                    int64_t *value, struct error *err)
{
    const cJSON *member = json_member(request->body, key);
    return !member ||
           (cJSON_IsString(member) && parse_whole(member->valuestring, least, most, value)) ||
           json_get_integer(request->body, key, least, most, value, err);
}

bool request_words(const struct request *request, const char *key, size_t most_bytes,
                   const char **value, struct error *err)
{
    *value = "";
    return request_text(request, key, most_bytes, value, err) &&
           ((*value)[strspn(*value, " \t\r\n")] ||
            error_set(err, ERROR_INVALID, "\"%s\" is missing or empty", key));
}

bool request_user(const struct request *request, const char *name, struct user *user,
                  struct error *err)
{
    return user_by_name(request->db, name, user, err) &&
           (user->id || error_set(err, ERROR_NOT_FOUND, "there is nobody named \"%.100s\"", name));
}

bool request_problem(const struct request *request, const char *slug,
                     const struct problem **problem, struct error *err)
{
    bool is_open = false;
    return request_problem_state(request, slug, problem, &is_open, err);
}

bool request_problem_state(const struct request *request, const char *slug,
                           const struct problem **problem, bool *is_open, struct error *err)
{
    struct problem_facts facts;
    if (!problem_facts(request->db, slug, request->caller.id, request->now_ms, &facts, err)) {
        return false;
    }
    *is_open = facts.open;
    *problem = catalogue_find(&request->site->catalogue, slug);
    if (!*problem || !problem_is_visible(&facts, &request->caller)) {
        return error_set(err, ERROR_NOT_FOUND, "there is no problem \"%.100s\"", slug);
    }
    AUTO_FREE char *kept = NULL;
    int64_t contest_id = 0;
    if (!request_integer(request, "contest", 1, INT32_MAX, &contest_id, err) ||
        !revision_kept_for(request->db, slug, &request->caller, contest_id, request->now_ms, &kept,
                           err)) {
        return false;
    }
    *problem = (kept ? problem_store_find(&request->site->store, slug, kept) : NULL) ?: *problem;
    return true;
}

bool request_problem_to_use(const struct request *request, const char *slug, struct error *err)
{
    const struct problem *problem = NULL;
    struct problem_facts facts;
    return request_problem(request, slug, &problem, err) &&
           problem_facts(request->db, slug, request->caller.id, request->now_ms, &facts, err) &&
           (problem_is_usable(&facts, &request->caller) ||
            error_set(err, ERROR_FORBIDDEN, "%s is private: ask its authors to add you", slug));
}

bool request_problem_is_in_contest(const struct request *request, const char *slug,
                                   bool *in_contest, struct error *err)
{
    AUTO_JSON cJSON *contest = NULL;
    bool ok =
        problem_find_contest(request->db, slug, &request->caller, request->now_ms, &contest, err);
    *in_contest = contest != NULL;
    return ok;
}

bool request_problem_is_open(const struct request *request, const char *slug, bool *is_open,
                             struct error *err)
{
    struct problem_facts facts;
    bool ok = problem_facts(request->db, slug, 0, request->now_ms, &facts, err);
    *is_open = facts.open;
    return ok;
}

bool request_needs_invitation(const struct request *request, bool *needs, struct error *err)
{
    *needs = true;
    return request->site->settings->is_private || settings_get_invite_only(request->db, needs, err);
}

bool request_spend(struct request *request, const struct rate *rate, const char *key,
                   struct error *err)
{
    int64_t wait_ms = limiter_spend(request->site->limiter, rate, key, request->now_ms);
    if (!wait_ms) {
        return true;
    }
    AUTO_FREE char *seconds = string_format("%" PRId64, (wait_ms + 999) / 1000);
    http_set_header(request->exchange, "Retry-After", seconds);
    return error_set(err, ERROR_TOO_MANY, "too many %s: try again in %s s", rate->what, seconds);
}
