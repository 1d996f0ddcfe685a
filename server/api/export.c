// All of a person's data. It goes through a nameless file, since it may not fit in memory.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "db/contacts.h"
#include "db/profile_reports.h"
#include "db/shares.h"
#include "db/submissions.h"
#include "server/api/handlers.h"

static const struct rate export_rate = {"exports", 10, HOUR_MS};

typedef bool item_reader(struct db *db, int64_t user_id, int64_t *cursor, cJSON *into,
                         struct error *err);

static bool read_next_submission(struct db *db, int64_t user_id, int64_t *cursor, cJSON *into,
                                 struct error *err)
{
    return submission_read_next(db, user_id, cursor, into, err) &&
           profile_report_read(db, *cursor, into, err);
}

static bool write_text(int fd, const char *text, struct error *err)
{
    return fd_write_all(fd, text, strlen(text), err);
}

static bool write_json(int fd, const char *before, const cJSON *json, struct error *err)
{
    AUTO_FREE char *text = json_print(json);
    return write_text(fd, before, err) && write_text(fd, text, err);
}

static bool write_items(const struct request *request, int fd, item_reader *read_next,
                        struct error *err)
{
    int64_t cursor = 0;
    for (const char *separator = "\n";; separator = ",\n") {
        AUTO_JSON cJSON *item = cJSON_CreateObject();
        if (!read_next(request->db, request->caller.id, &cursor, item, err) ||
            (cursor && !write_json(fd, separator, item, err))) {
            return false;
        }
        if (!cursor) {
            return true;
        }
    }
}

static bool write_export(struct request *request, struct error *err)
{
    AUTO_FREE char *path = string_format("%s/export-XXXXXX", request->site->settings->data_folder);
    AUTO_CLOSE int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0 || unlink(path) != 0) {
        return error_errno(err, "cannot make a file for the export");
    }
    AUTO_JSON cJSON *user = user_json(&request->caller);
    if (!contact_read(request->db, request->caller.id, user, err) ||
        !write_json(fd, "{\"user\":", user, err) || !write_text(fd, ",\n\"submissions\":[", err) ||
        !write_items(request, fd, read_next_submission, err) ||
        !write_text(fd, "],\n\"shares\":[", err) ||
        !write_items(request, fd, share_read_next, err) || !write_text(fd, "]}\n", err)) {
        return error_prefix(err, "cannot write the export");
    }
    AUTO_FREE char *name = string_format("warpjudge-%s.json", request->caller.name);
    http_name_download(request->exchange, name);
    size_t bytes = (size_t)lseek(fd, 0, SEEK_CUR);
    http_respond_file(request->exchange, "application/json", fd_take(&fd), bytes);
    return true;
}

bool account_export(struct request *request, struct error *err)
{
    return request_spend(request, &export_rate, request->caller.name, err) &&
           request_use_reader(request, write_export);
}
