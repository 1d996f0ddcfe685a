#include "catalogue/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"

bool package_read_text(const char *folder, const char *name, struct buffer *text, struct error *err)
{
    AUTO_FREE char *path = string_format("%s/%s", folder, name);
    text->limit_bytes = PACKAGE_FILE_MAX_BYTES;
    if (!text_file_read(path, text, err)) {
        err->kind = err->kind == ERROR_SYSTEM ? ERROR_SYSTEM : ERROR_INVALID;
        return false;
    }
    if (!text_is_utf8(buffer_text(text), text->bytes)) {
        return error_set(err, ERROR_INVALID, "%s: save it as UTF-8 text", path);
    }
    return text->bytes || error_set(err, ERROR_INVALID, "%s: the file is empty", path);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool listing_read(const char *folder, struct listing *listing, struct error *err)
{
    listing->count = scandir(folder, &listing->entries, is_visible, by_bytes);
    if (listing->count >= 0) {
        return true;
    }
    *listing = (struct listing){0};
    return errno == ENOENT ? error_set(err, ERROR_NOT_FOUND, "%s: no such folder", folder)
                           : error_errno(err, "cannot list %s", folder);
}

void listing_free(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++) {
        free(listing->entries[i]);
    }
    free(listing->entries);
}
