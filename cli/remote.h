// A site's API (docs/openapi.json). The one home of libcurl.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

struct remote {
    char *url;   // of the site's front page, as remote_set_url leaves it
    char *token; // NULL for a visitor
};

void remote_free(struct remote *remote);
#define AUTO_REMOTE CLEANUP(remote_free)
// These two fail with ERROR_INVALID on what cannot be an HTTP address, or a token.
MUST_USE bool remote_set_url(struct remote *remote, const char *url, struct error *err);
MUST_USE bool remote_set_token(struct remote *remote, const char *token, struct error *err);

struct remote_request {
    const char *method;          // NULL for GET
    const char *path;            // under /api/v1
    const cJSON *query;          // strings, by name
    const cJSON *body;           // sent as JSON, unless there is a `source`
    const struct buffer *source; // sent as the file of a form, whose fields are `body`'s strings
    const struct buffer *file;   // sent as it is, in place of both
    const char *idempotency_key;
    struct buffer *download; // gains an answer that is a file
    bool (*give_up)(void);   // asked on every signal, and once a second
};

// A GET, or a request with a key, is tried a few times while the site cannot be reached; that
// failure is an ERROR_SYSTEM. A refusal has the site's reason, and is ERROR_NOT_FOUND,
// ERROR_TOO_MANY, ERROR_UNAUTHENTICATED for a bad token, or else ERROR_INVALID. `reply` may be
// NULL.
MUST_USE bool remote_call(const struct remote *remote, const struct remote_request *request,
                          cJSON **reply, struct error *err);

// Passes on each server-sent event until the stream ends, for whatever reason.
typedef void remote_listener(void *context, const char *event, const cJSON *data);
void remote_listen(const struct remote *remote, const struct remote_request *request,
                   remote_listener *listener, void *context);

// "/collection/item" with the item escaped, then `rest`. The caller frees it.
MUST_USE char *remote_path(const char *collection, const char *item, const char *rest);
