// The built pages: files under /assets/, whose names hold their hashes, and index.html for every
// other path, since the pages route for themselves.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"

#define NONCE_MARK "__CSP_NONCE__"

// The nonce admits the styles that the editor makes as it runs.
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s'; img-src 'self' data:; "   \
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "                   \
    "frame-ancestors 'none'"

static const char *media_type(const char *path)
{
    static const char *const types[][2] = {
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".woff2", "font/woff2"},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < ARRAY_COUNT(types); i++) {
        if (strcmp(ending, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

static bool accepts_gzip(const struct http_exchange *exchange)
{
    const char *accepted = http_header(exchange, "Accept-Encoding");
    const char *gzip = accepted ? strstr(accepted, "gzip") : NULL;
    const char *weight = gzip ? memchr(gzip, '=', strcspn(gzip, ",")) : NULL;
    return gzip && (!weight || strtod(weight + 1, NULL) > 0);
}

static bool send_file(struct request *request, bool packed)
{
    struct http_exchange *exchange = request->exchange;
    AUTO_FREE char *path = string_format("%s%s%s", request->site->settings->pages_folder,
                                         exchange->path, packed ? ".gz" : "");
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    http_set_header(exchange, "Cache-Control", "public, max-age=31536000, immutable");
    http_set_header(exchange, "Vary", "Accept-Encoding");
    if (packed) {
        http_set_header(exchange, "Content-Encoding", "gzip");
    }
    http_respond_file(exchange, media_type(exchange->path), fd_take(&fd), (size_t)status.st_size);
    return true;
}

static bool send_asset(struct request *request, struct error *err)
{
    bool inside = !strstr(request->exchange->path, "/.");
    return (inside && ((accepts_gzip(request->exchange) && send_file(request, true)) ||
                       send_file(request, false))) ||
           error_set(err, ERROR_NOT_FOUND, "there is no such asset");
}

static bool send_index(struct request *request, struct error *err)
{
    AUTO_FREE char *path = string_format("%s/index.html", request->site->settings->pages_folder);
    AUTO_BUFFER struct buffer template = {0};
    if (!file_read(path, &template, err)) {
        return error_prefix(err, "the pages are not built");
    }
    struct secret nonce = secret_new();
    AUTO_BUFFER struct buffer page = {0};
    const char *rest = buffer_text(&template);
    for (const char *mark; (mark = strstr(rest, NONCE_MARK)); rest = mark + strlen(NONCE_MARK)) {
        buffer_printf(&page, "%.*s%s", (int)(mark - rest), rest, nonce.text);
    }
    buffer_puts(&page, rest);
    AUTO_FREE char *policy = string_format(CONTENT_POLICY, nonce.text);
    http_set_header(request->exchange, "Content-Security-Policy", policy);
    http_set_header(request->exchange, "Referrer-Policy", "same-origin");
    http_respond(request->exchange, 200, "text/html; charset=utf-8", buffer_text(&page));
    return true;
}

bool page_get(struct request *request, struct error *err)
{
    return text_starts_with(request->exchange->path, "/assets/") ? send_asset(request, err)
                                                                 : send_index(request, err);
}
