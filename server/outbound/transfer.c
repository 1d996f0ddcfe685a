#include "server/outbound/transfer.h"

#include <string.h>
#include <strings.h>

static bool part_is(const char *url, CURLUPart part, const char *wanted)
{
    CURLU *parsed = curl_url();
    char *text = NULL;
    bool is = curl_url_set(parsed, CURLUPART_URL, url, CURLU_DISALLOW_USER) == CURLUE_OK &&
              curl_url_get(parsed, part, &text, 0) == CURLUE_OK && strcasecmp(text, wanted) == 0;
    curl_free(text);
    curl_url_cleanup(parsed);
    return is;
}

bool url_has_scheme(const char *url, const char *scheme)
{
    return part_is(url, CURLUPART_SCHEME, scheme);
}

bool url_is_loopback(const char *url)
{
    return part_is(url, CURLUPART_HOST, "127.0.0.1") || part_is(url, CURLUPART_HOST, "[::1]") ||
           part_is(url, CURLUPART_HOST, "localhost");
}

static int should_stop(void *stopping, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_get;
    (void)got;
    (void)to_send;
    (void)sent;
    return atomic_load((const atomic_bool *)stopping);
}

void transfer_begin(struct transfer *transfer, const char *url, const char *ca_file, long limit_s,
                    const atomic_bool *stopping)
{
    CURL *curl = curl_easy_init();
    BUG_UNLESS(curl);
    *transfer = (struct transfer){.curl = curl};
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->failure);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, limit_s);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_stop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, stopping);
    if (ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, ca_file);
    }
    // What may go without TLS must not leave the machine through a proxy.
    if (url_is_loopback(url)) {
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    }
}

bool transfer_perform(struct transfer *transfer, struct error *err)
{
    CURLcode code = curl_easy_perform(transfer->curl);
    return code == CURLE_OK ||
           error_set(err, ERROR_BUSY, "%s",
                     *transfer->failure ? transfer->failure : curl_easy_strerror(code));
}

long transfer_status(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

void transfer_end(struct transfer *transfer)
{
    curl_easy_cleanup(transfer->curl);
}
