// The half of server/http/http.h that reads a request: its headers, its client and its form.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "server/http/http_private.h"

#define FORM_MAX_FIELDS 16

const char *http_header(const struct http_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(http_connection_of(exchange), MHD_HEADER_KIND, name);
}

const char *http_bearer_token(const struct http_exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const char *value = http_header(exchange, "Authorization");
    return value && strncasecmp(value, scheme, strlen(scheme)) == 0 ? value + strlen(scheme) : NULL;
}

const char *http_cookie(const struct http_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(http_connection_of(exchange), MHD_COOKIE_KIND, name);
}

const char *http_query(const struct http_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(http_connection_of(exchange), MHD_GET_ARGUMENT_KIND, name);
}

bool http_is_read(const struct http_exchange *exchange)
{
    return strcmp(exchange->method, "GET") == 0 || strcmp(exchange->method, "HEAD") == 0;
}

bool http_has_type(const struct http_exchange *exchange, const char *media_type)
{
    const char *type = http_header(exchange, "Content-Type");
    size_t length = strlen(media_type);
    return type && strcspn(type, "; ") == length && strncasecmp(type, media_type, length) == 0;
}

// A proxy may add a line of its own after the client's.
static enum MHD_Result join_hops(void *hops, enum MHD_ValueKind kind, const char *name,
                                 const char *value)
{
    (void)kind;
    if (value && strcasecmp(name, "X-Forwarded-For") == 0) {
        buffer_printf(hops, ",%s", value);
    }
    return MHD_YES;
}

char *http_client_address(const struct http_exchange *exchange)
{
    struct MHD_Connection *connection = http_connection_of(exchange);
    AUTO_BUFFER struct buffer hops = {0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, join_hops, &hops);
    return address_of_client(
        http_proxies_of(exchange),
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
        buffer_text(&hops));
}

struct form_reader {
    cJSON *form;
    char *name; // of the field that is being read
    struct buffer value;
    struct error *err;
    bool refused;
};

static void finish_field(struct form_reader *reader)
{
    AUTO_FREE char *name = TAKE(reader->name);
    if (name) {
        json_add_bytes(reader->form, name, buffer_text(&reader->value), reader->value.bytes);
    }
    buffer_free(&reader->value);
}

static bool read_piece(struct form_reader *reader, const char *name, const char *data, bool first,
                       size_t bytes)
{
    if (!reader->name || strcmp(reader->name, name) != 0 || (first && reader->value.bytes)) {
        finish_field(reader);
        if (json_member(reader->form, name)) {
            return error_set(reader->err, ERROR_INVALID, "the form has \"%s\" twice", name);
        }
        if (cJSON_GetArraySize(reader->form) >= FORM_MAX_FIELDS) {
            return error_set(reader->err, ERROR_INVALID, "the form has more than %d fields",
                             FORM_MAX_FIELDS);
        }
        reader->name = string_copy(name);
    }
    buffer_append(&reader->value, data, bytes);
    return !bytes || !memchr(data, '\0', bytes) ||
           error_set(reader->err, ERROR_INVALID,
                     "\"%s\" has a NUL byte, as UTF-16 and binary files do: save it as UTF-8",
                     name);
}

static enum MHD_Result on_form_piece(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *file_name, const char *type, const char *encoding,
                                     const char *data, uint64_t offset, size_t bytes)
{
    (void)kind;
    (void)file_name;
    (void)type;
    (void)encoding;
    struct form_reader *reader = context;
    reader->refused = !read_piece(reader, name ? name : "", data, offset == 0, bytes);
    return reader->refused ? MHD_NO : MHD_YES;
}

bool http_parse_form(const struct http_exchange *exchange, cJSON **form, struct error *err)
{
    AUTO_JSON cJSON *fields = cJSON_CreateObject();
    struct form_reader reader = {.form = fields, .err = err};
    struct MHD_PostProcessor *processor =
        MHD_create_post_processor(http_connection_of(exchange), 64 * KIB, on_form_piece, &reader);
    if (!processor) {
        return error_set(err, ERROR_INVALID, "the form's Content-Type lacks a boundary");
    }
    bool read = MHD_post_process(processor, buffer_text(&exchange->body), exchange->body.bytes);
    bool complete = MHD_destroy_post_processor(processor);
    finish_field(&reader);
    if (reader.refused) {
        return false;
    }
    if (!read || !complete || !fields->child) {
        return error_set(err, ERROR_INVALID, "the multipart form is malformed or cut short");
    }
    *form = TAKE(fields);
    return true;
}
