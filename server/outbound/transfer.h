// What the site's calls to other servers share. They block, so the event loop makes none.
#pragma once

#include <curl/curl.h>
#include <stdatomic.h>

#include "base/error.h"

struct transfer {
    CURL *curl;
    char failure[CURL_ERROR_SIZE];
};

// Whether it is a URL of that scheme, with no user or password in it.
bool url_has_scheme(const char *url, const char *scheme);
// Whether it names this machine, so that nobody can listen in.
bool url_is_loopback(const char *url);

// `ca_file` is NULL for the system's authorities. The transfer gives up once *stopping is set. It
// follows no redirect.
void transfer_begin(struct transfer *transfer, const char *url, const char *ca_file, long limit_s,
                    const atomic_bool *stopping);
// Fails with ERROR_BUSY, in libcurl's words.
MUST_USE bool transfer_perform(struct transfer *transfer, struct error *err);
// The last HTTP status or SMTP reply code, or 0.
long transfer_status(const struct transfer *transfer);
void transfer_end(struct transfer *transfer);
#define AUTO_TRANSFER CLEANUP(transfer_end)
