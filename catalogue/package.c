#include "catalogue/package.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "catalogue/files.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-+"
#define BASE64 sodium_base64_VARIANT_ORIGINAL

void package_free(struct package *package)
{
    for (size_t i = 0; i < package->count; i++) {
        free(package->files[i].name);
        buffer_free(&package->files[i].content);
    }
    free(package->files);
    *package = (struct package){0};
}

const struct package_file *package_find(const struct package *package, const char *name)
{
    for (size_t i = 0; i < package->count; i++) {
        if (strcmp(package->files[i].name, name) == 0) {
            return &package->files[i];
        }
    }
    return NULL;
}

void package_remove(struct package *package, const char *name)
{
    const struct package_file *found = package_find(package, name);
    if (found) {
        size_t at = (size_t)(found - package->files);
        free(package->files[at].name);
        buffer_free(&package->files[at].content);
        package->count--;
        memmove(&package->files[at], &package->files[at + 1],
                (package->count - at) * sizeof *package->files);
    }
}

static bool check_name(const char *name, struct error *err)
{
    const char *part = name;
    for (int depth = 0; depth < PACKAGE_MAX_DEPTH && strlen(name) <= PACKAGE_NAME_MAX_BYTES;
         depth++) {
        size_t length = strspn(part, NAME_LETTERS);
        if (!length || *part == '.' || (part[length] && part[length] != '/')) {
            break;
        }
        if (!part[length]) {
            return true;
        }
        part += length + 1;
    }
    return error_set(err, ERROR_INVALID,
                     "\"%.200s\" cannot name a file of a problem: use a relative path of up to %d "
                     "parts and %d characters, whose parts are letters, digits and . _ - + and do "
                     "not start with a dot",
                     name, PACKAGE_MAX_DEPTH, PACKAGE_NAME_MAX_BYTES);
}

static bool lies_in(const char *name, const char *folder)
{
    return text_starts_with(name, folder) && name[strlen(folder)] == '/';
}

static bool check_room(const struct package *package, const char *name, size_t bytes,
                       struct error *err)
{
    size_t count = 1;
    for (size_t i = 0; i < package->count; i++) {
        const struct package_file *other = &package->files[i];
        if (lies_in(name, other->name) || lies_in(other->name, name)) {
            return error_set(err, ERROR_INVALID, "%s and %s use one name for a file and a folder",
                             other->name, name);
        }
        if (strcmp(other->name, name) != 0) {
            count++;
            bytes += other->content.bytes;
        }
    }
    if (count > PACKAGE_MAX_FILES) {
        return error_set(err, ERROR_TOO_LARGE, "%s: a problem can have at most %d files", name,
                         PACKAGE_MAX_FILES);
    }
    return bytes <= PACKAGE_MAX_BYTES ||
           error_set(err, ERROR_TOO_LARGE, "%s: a problem's files can take %llu MiB in all", name,
                     PACKAGE_MAX_BYTES / MIB);
}

static bool has_suffix(const char *name, const char *suffix)
{
    return strcmp(strrchr(name, '.') ?: "", suffix) == 0;
}

static bool is_source(const char *name)
{
    return has_suffix(name, ".cu") || has_suffix(name, ".json") || has_suffix(name, ".md") ||
           has_suffix(name, ".py");
}

static bool clean(const char *name, const char *data, size_t bytes, struct buffer *into,
                  struct error *err)
{
    AUTO_BUFFER struct buffer saved = {0};
    buffer_append(&saved, data, bytes);
    if (!text_file_to_utf8(name, &saved, err)) {
        return false;
    }
    // With every mark gone, to clean it again changes nothing, and so its digest holds.
    const char *text = buffer_text(&saved);
    while (text_starts_with(text, BYTE_ORDER_MARK)) {
        text += strlen(BYTE_ORDER_MARK);
    }
    text_file_clean(text, saved.bytes - (size_t)(text - buffer_text(&saved)), into);
    return (strlen(buffer_text(into)) == into->bytes &&
            text_is_utf8(buffer_text(into), into->bytes)) ||
           error_set(err, ERROR_INVALID, "%s: save it as UTF-8 text", name);
}

bool package_put(struct package *package, const char *name, const char *data, size_t bytes,
                 struct error *err)
{
    AUTO_BUFFER struct buffer content = {0};
    if (!is_source(name)) {
        buffer_append(&content, data, bytes);
    }
    if (!check_name(name, err) || (is_source(name) && !clean(name, data, bytes, &content, err)) ||
        !check_room(package, name, content.bytes, err)) {
        return false;
    }
    struct package_file file = {string_copy(name), content};
    content = (struct buffer){0};
    package_remove(package, name);
    package->files = memory_resize(package->files, package->count + 1, sizeof *package->files);
    size_t at = package->count++;
    for (; at && strcmp(package->files[at - 1].name, file.name) > 0; at--) {
        package->files[at] = package->files[at - 1];
    }
    package->files[at] = file;
    return true;
}

bool package_file_is_text(const struct package_file *file)
{
    const char *text = buffer_text(&file->content);
    return strlen(text) == file->content.bytes && text_is_utf8(text, file->content.bytes);
}

bool digest_is_valid(const char *text)
{
    size_t digits = sizeof((struct digest){0}.text) - 1;
    return strspn(text, "0123456789abcdef") == digits && !text[digits];
}

static struct digest digest_of(const struct buffer *data)
{
    unsigned char hash[crypto_generichash_BYTES];
    struct digest digest;
    crypto_generichash(hash, sizeof hash, (const unsigned char *)buffer_text(data), data->bytes,
                       NULL, 0);
    sodium_bin2hex(digest.text, sizeof digest.text, hash, sizeof hash);
    return digest;
}

struct digest package_file_digest(const struct package_file *file)
{
    return digest_of(&file->content);
}

static struct digest digest_files(const struct package *package, bool with_markdown)
{
    AUTO_BUFFER struct buffer list = {0};
    for (size_t i = 0; i < package->count; i++) {
        const struct package_file *file = &package->files[i];
        if (with_markdown || !has_suffix(file->name, ".md")) {
            buffer_printf(&list, "%s %s\n", package_file_digest(file).text, file->name);
        }
    }
    return digest_of(&list);
}

struct digest package_digest(const struct package *package)
{
    return digest_files(package, true);
}

struct digest package_code_digest(const struct package *package)
{
    return digest_files(package, false);
}

cJSON *package_to_json(const struct package *package)
{
    cJSON *files = cJSON_CreateObject();
    for (size_t i = 0; i < package->count; i++) {
        const struct package_file *file = &package->files[i];
        if (package_file_is_text(file)) {
            cJSON_AddStringToObject(files, file->name, buffer_text(&file->content));
            continue;
        }
        size_t bytes = sodium_base64_encoded_len(file->content.bytes, BASE64);
        AUTO_FREE char *encoded = memory_new(bytes, 1);
        sodium_bin2base64(encoded, bytes, (const unsigned char *)file->content.data,
                          file->content.bytes, BASE64);
        cJSON_AddStringToObject(cJSON_AddObjectToObject(files, file->name), "base64", encoded);
    }
    return files;
}

static bool put_encoded(struct package *package, const cJSON *file, struct error *err)
{
    const char *encoded = json_string_or(file, "base64", "?");
    size_t bytes = 0;
    AUTO_FREE unsigned char *decoded = memory_new(strlen(encoded) + 1, 1);
    return (sodium_base642bin(decoded, strlen(encoded), encoded, strlen(encoded), NULL, &bytes,
                              NULL, BASE64) == 0 ||
            error_set(err, ERROR_INVALID, "%.200s is neither text nor base64", file->string)) &&
           package_put(package, file->string, (const char *)decoded, bytes, err);
}

bool package_from_json(const cJSON *files, struct package *package, struct error *err)
{
    bool ok = cJSON_IsObject(files) || error_set(err, ERROR_INVALID, "the files are missing");
    for (const cJSON *file = ok ? files->child : NULL; ok && file; file = file->next) {
        ok = cJSON_IsString(file) ? package_put(package, file->string, file->valuestring,
                                                strlen(file->valuestring), err)
                                  : put_encoded(package, file, err);
    }
    return ok;
}

struct walk {
    const char *root;
    struct package *package;
    struct buffer *skipped;
    bool only_needed;
};

static bool is_needed(const char *name)
{
    return is_source(name) && (!strchr(name, '/') || lies_in(name, "solutions"));
}

static bool read_file(const struct walk *walk, const char *name, struct error *err)
{
    AUTO_FREE char *path = string_format("%s/%s", walk->root, name);
    AUTO_BUFFER struct buffer content = {.limit_bytes = PACKAGE_MAX_BYTES};
    return file_read(path, &content, err) &&
           package_put(walk->package, name, buffer_text(&content), content.bytes, err);
}

// `prefix` is empty, or ends with a slash.
static bool read_level(const struct walk *walk, const char *prefix, struct error *err)
{
    AUTO_FREE char *folder = string_format("%s/%s", walk->root, prefix);
    AUTO_LISTING struct listing listing = {0};
    if (!listing_read(folder, &listing, err)) {
        return false;
    }
    for (int i = 0; i < listing.count; i++) {
        AUTO_FREE char *name = string_format("%s%s", prefix, listing.entries[i]->d_name);
        AUTO_FREE char *path = string_format("%s/%s", walk->root, name);
        AUTO_FREE char *inner = string_format("%s/", name);
        struct stat status = {0};
        bool read = true;
        stat(path, &status);
        if (S_ISDIR(status.st_mode)) {
            read = check_name(name, err) && read_level(walk, inner, err);
        } else if (is_needed(name) == walk->only_needed) {
            read = S_ISREG(status.st_mode)
                       ? read_file(walk, name, err)
                       : error_set(err, ERROR_INVALID, "%s is not a plain file", path);
        }
        if (!read && !walk->skipped) {
            return false;
        }
        if (!read && !strstr(buffer_text(walk->skipped), err->message)) {
            buffer_printf(walk->skipped, "%s\n", err->message);
        }
    }
    return true;
}

bool package_read_folder(const char *folder, struct package *package, struct buffer *skipped,
                         struct error *err)
{
    return read_level(&(struct walk){folder, package, skipped, true}, "", err) &&
           read_level(&(struct walk){folder, package, skipped, false}, "", err);
}

static bool write_files(const struct package *package, const char *folder, struct error *err)
{
    for (size_t i = 0; i < package->count; i++) {
        const struct package_file *file = &package->files[i];
        AUTO_FREE char *path = string_format("%s/%s", folder, file->name);
        AUTO_FREE char *above = string_format("%.*s", (int)(strrchr(path, '/') - path), path);
        if (!folder_make(above, 0700, err) ||
            !file_write(path, buffer_text(&file->content), file->content.bytes, 0600, err)) {
            return false;
        }
    }
    return true;
}

// A power cut can leave a new file empty, so a folder is believed only once it has been read.
static bool holds(const char *folder, const struct digest *digest)
{
    AUTO_PACKAGE struct package found = {0};
    return package_read_folder(folder, &found, NULL, &(struct error){0}) &&
           strcmp(package_digest(&found).text, digest->text) == 0;
}

char *package_path(const char *parent, const char *digest, const char *slug)
{
    return string_format("%s/%s/%s", parent, digest, slug);
}

char *package_digest_of_path(const char *folder)
{
    AUTO_FREE char *parent = string_copy(folder);
    *strrchr(parent, '/') = '\0';
    return string_copy(strrchr(parent, '/') + 1);
}

bool package_install(const struct package *package, const char *parent, const char *slug,
                     char **folder, struct error *err)
{
    struct digest digest = package_digest(package);
    AUTO_FREE char *above = string_format("%s/%s", parent, digest.text);
    AUTO_FREE char *path = package_path(parent, digest.text, slug);
    AUTO_FREE char *temporary = string_format("%s/.XXXXXX", above);
    bool was_there = access(path, F_OK) == 0;
    if (!was_there || !holds(path, &digest)) {
        if (was_there) {
            folder_delete(path);
        }
        if (!folder_make(above, 0700, err) ||
            !(mkdtemp(temporary) || error_errno(err, "cannot make a folder in %s", above))) {
            return false;
        }
        bool written = write_files(package, temporary, err) &&
                       (rename(temporary, path) == 0 || errno == ENOTEMPTY ||
                        error_errno(err, "cannot make %s", path));
        folder_delete(temporary);
        if (!written) {
            return false;
        }
    }
    *folder = TAKE(path);
    return true;
}
