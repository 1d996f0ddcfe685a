// A request that has been routed and allowed, as its handler sees it.
#pragma once

#include "db/tokens.h"
#include "db/users.h"
#include "protocol/language.h"
#include "server/http/http.h"
#include "server/http/limiter.h"
#include "server/site/site.h"

#define API "/api/v1"
#define SESSION_COOKIE "warpjudge_session"

struct request;

// A handler fills request->reply, or responds by itself. Its error becomes the response.
typedef bool route_handler(struct request *request, struct error *err);

struct request {
    struct site *site;
    struct db *db;
    struct http_exchange *exchange;
    int64_t now_ms;
    int64_t arrival_changes;  // db_change_count when it came: its answer must show that much
    int64_t snapshot_changes; // on a reader: `db` shows at least that much
    struct user caller;       // nobody, for a visitor
    struct token token;       // that named the caller
    char *parameter;          // the part of the path that stands for the route's {name}
    cJSON *body;              // an object; empty where none was sent
    cJSON *reply;             // an object, sent with the route's status if the handler succeeds
    bool paused;
    route_handler *next; // what is to go on with it, on or off the event loop
    bool awaits_writes;
    cJSON *carried;      // whatever a handler leaves for `next`
    int64_t shared_work; // for a reader, as in server/site/readers.h
    struct txn snapshot; // a reader may end it once it has read all that it needs
    const char *audit;   // what the audit log is to say if the handler succeeds, or NULL
    bool audits_body;    // as it does that of every PUT and PATCH
    int64_t event_id;    // the contest or screen that it concerns, or 0
    // For server/api/confirmation.h.
    cJSON *consequences; // sent with the refusal, or NULL
    bool changes_standings;
};

// Ends a handler whose work may take more than a few milliseconds, and is true. `read` then goes on
// from there on a thread of server/site/readers.h, with `db` a snapshot and `now_ms` its time. Of
// the site it may use only the settings, catalogue_find, the store and the cache of standings.
bool request_use_reader(struct request *request, route_handler *read);
// For `read` to end with, and is true: `then` goes on from there, back on the event loop.
bool request_return_to_loop(struct request *request, route_handler *then);
// Ends a handler that has recorded a long write, and is true. The answer waits until that is done,
// and then for `read`, which is as above or NULL.
bool request_await_writes(struct request *request, route_handler *read);

// Makes `reply` the reply, and takes it.
void request_reply(struct request *request, cJSON *reply);

// A name for the caller's account, or for a visitor their address. The caller frees it.
MUST_USE char *request_client(const struct request *request);

// The parameter as an id. Fails with ERROR_NOT_FOUND.
MUST_USE bool request_id(const struct request *request, int64_t *id, struct error *err);
// The parameter as a submission of the caller's, or for an admin anybody's. Fails likewise.
MUST_USE bool request_own_submission(struct request *request, int64_t *id, struct error *err);
// A value from the query string, or NULL where it is missing or empty.
const char *request_query(const struct request *request, const char *name);
// A whole number from the query string. Leaves *value alone where there is none.
MUST_USE bool request_integer(const struct request *request, const char *name, int64_t least,
                              int64_t most, int64_t *value, struct error *err);
// Whether a value in the query string is other than 0.
bool request_switch(const struct request *request, const char *name, bool otherwise);
// From `limit` and `offset`.
MUST_USE bool request_page(const struct request *request, struct page *page, struct error *err);
// A string from the body. Leaves *value alone where there is none.
MUST_USE bool request_text(const struct request *request, const char *key, size_t most_bytes,
                           const char **value, struct error *err);
// The same, for true or false.
MUST_USE bool request_flag(const struct request *request, const char *key, bool *value,
                           struct error *err);
// The same, for `language`.
MUST_USE bool request_language(const struct request *request, enum language *language,
                               struct error *err);
// The same, for a whole number. A form gives it as a string.
MUST_USE bool request_number(const struct request *request, const char *key, int64_t least,
                             int64_t most, int64_t *value, struct error *err);
// A string from the body that must be there, and not be blank.
MUST_USE bool request_words(const struct request *request, const char *key, size_t most_bytes,
                            const char **value, struct error *err);
// These three fail with ERROR_NOT_FOUND, and alike for a problem that the caller may not see.
MUST_USE bool request_user(const struct request *request, const char *name, struct user *user,
                           struct error *err);
MUST_USE bool request_problem(const struct request *request, const char *slug,
                              const struct problem **problem, struct error *err);
MUST_USE bool request_problem_state(const struct request *request, const char *slug,
                                    const struct problem **problem, bool *is_open,
                                    struct error *err);
// For putting a problem in an event, or opening it. Fails with ERROR_FORBIDDEN if the caller sees
// it only because a contest has begun.
MUST_USE bool request_problem_to_use(const struct request *request, const char *slug,
                                     struct error *err);
// Whether a running contest keeps the caller from the problem's solutions, and from practising it.
MUST_USE bool request_problem_is_in_contest(const struct request *request, const char *slug,
                                            bool *in_contest, struct error *err);
// Whether a problem is open for practice, and so belongs in public lists.
MUST_USE bool request_problem_is_open(const struct request *request, const char *slug,
                                      bool *is_open, struct error *err);

// Whether signing up takes one, as it always does on a private site.
MUST_USE bool request_needs_invitation(const struct request *request, bool *needs,
                                       struct error *err);

// Fails with ERROR_TOO_MANY, and sets Retry-After, once `key` has used up the rate.
MUST_USE bool request_spend(struct request *request, const struct rate *rate, const char *key,
                            struct error *err);
