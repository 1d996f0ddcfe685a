#include "server/site/problem_store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "catalogue/files.h"
#include "db/revisions.h"
#include "db/settings.h"

#define TITLE_MAX_BYTES 200

bool problem_store_read(struct db *db, const char *slug, const char *digest,
                        struct package *package, struct error *err)
{
    AUTO_JSON cJSON *files = NULL;
    return package_read_stored(db, slug, digest, &files, err) &&
           package_from_json(files, package, err);
}

static bool load_folder(const char *folder, struct problem **problem, struct error *err)
{
    if (problem_load(folder, problem, err)) {
        return true;
    }
    AUTO_FREE char *prefix = string_format("%s/", folder);
    for (char *found; (found = strstr(err->message, prefix));) {
        memmove(found, found + strlen(prefix), strlen(found + strlen(prefix)) + 1);
    }
    err->kind = ERROR_INVALID;
    return false;
}

bool problem_store_try(const struct problem_store *store, const char *slug,
                       const struct package *package, struct problem **problem, struct error *err)
{
    AUTO_FREE char *parent = string_format("%s/try-XXXXXX", store->folder);
    AUTO_FREE char *folder = NULL;
    if (!mkdtemp(parent)) {
        return error_errno(err, "cannot make a folder in %s", store->folder);
    }
    bool loaded =
        package_install(package, parent, slug, &folder, err) && load_folder(folder, problem, err);
    folder_delete(parent);
    return loaded &&
           (strlen((*problem)->title) <= TITLE_MAX_BYTES ||
            error_set(err, ERROR_INVALID, "problem.json: \"title\" is longer than %d bytes",
                      TITLE_MAX_BYTES));
}

bool problem_store_unpack(const struct problem_store *store, struct db *db, const char *slug,
                          const char *digest, struct error *err)
{
    AUTO_PACKAGE struct package package = {0};
    AUTO_FREE char *folder = NULL;
    return problem_store_read(db, slug, digest, &package, err) &&
           package_install(&package, store->folder, slug, &folder, err);
}

const struct problem *problem_store_find(struct problem_store *store, const char *slug,
                                         const char *digest)
{
    AUTO_FREE char *folder = package_path(store->folder, digest, slug);
    const struct problem *found = NULL;
    pthread_mutex_lock(&store->lock);
    for (size_t i = 0; i < store->loaded_count && !found; i++) {
        found = strcmp(store->loaded[i]->folder, folder) == 0 ? store->loaded[i] : NULL;
    }
    pthread_mutex_unlock(&store->lock);
    return found;
}

bool problem_store_load(struct problem_store *store, struct db *db, const char *slug,
                        const char *digest, const struct problem **problem, struct error *err)
{
    AUTO_FREE char *folder = package_path(store->folder, digest, slug);
    struct problem *loaded = NULL;
    *problem = problem_store_find(store, slug, digest);
    if (!problem_store_unpack(store, db, slug, digest, err) ||
        (!*problem && !load_folder(folder, &loaded, err))) {
        return false;
    }
    if (loaded) {
        pthread_mutex_lock(&store->lock);
        store->loaded =
            memory_resize(store->loaded, store->loaded_count + 1, sizeof(struct problem *));
        *problem = store->loaded[store->loaded_count++] = loaded;
        pthread_mutex_unlock(&store->lock);
    }
    return true;
}

cJSON *problem_store_prepare(const struct package *package)
{
    const struct package_file *definition = package_find(package, "problem.json");
    AUTO_JSON cJSON *json = NULL;
    const char *title = "";
    if (definition && json_parse(buffer_text(&definition->content), definition->content.bytes,
                                 &json, &(struct error){0})) {
        title = json_string_or(json, "title", "");
    }
    AUTO_JSON cJSON *files = package_to_json(package);
    AUTO_FREE char *text = json_print(files);
    cJSON *prepared = cJSON_CreateObject();
    cJSON_AddStringToObject(prepared, "digest", package_digest(package).text);
    cJSON_AddStringToObject(prepared, "code_digest", package_code_digest(package).text);
    json_add_bytes(prepared, "title", title, strnlen(title, TITLE_MAX_BYTES));
    cJSON_AddStringToObject(prepared, "files", text);
    return prepared;
}

bool problem_store_save(struct db *db, const char *slug, const cJSON *prepared, struct edit edit,
                        struct error *err)
{
    struct stored_package package = {.slug = slug,
                                     .digest = json_string_or(prepared, "digest", ""),
                                     .code_digest = json_string_or(prepared, "code_digest", ""),
                                     .title = json_string_or(prepared, "title", ""),
                                     .files = json_string_or(prepared, "files", "")};
    return own_problem_save(db, &package, edit, err);
}

bool problem_store_publish(struct problem_store *store, struct db *db,
                           const struct problem *problem, int64_t user_id, int64_t now_ms,
                           struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err) ||
        !revision_add(db, &(struct revision){problem->slug, problem->version, user_id, now_ms},
                      err) ||
        !revision_install(db, problem->slug, problem->version, problem->title, err) ||
        !txn_commit(&txn, err)) {
        return false;
    }
    catalogue_put(store->catalogue, (struct problem *)problem);
    return true;
}

void problem_store_drop_folder(const struct problem_store *store, const char *slug,
                               const char *digest)
{
    AUTO_FREE char *folder = package_path(store->folder, digest, slug);
    folder_delete(folder);
    *strrchr(folder, '/') = '\0';
    rmdir(folder);
}

// Deletes every folder that is not of a package in the list. With a slug, only those of that one.
static void sweep(struct problem_store *store, const cJSON *packages, const char *only_slug)
{
    AUTO_LISTING struct listing digests = {0};
    (void)!listing_read(store->folder, &digests, &(struct error){0});
    for (int i = 0; i < digests.count; i++) {
        const char *digest = digests.entries[i]->d_name;
        const cJSON *package = packages ? packages->child : NULL;
        while (package && strcmp(json_string_or(package, "digest", ""), digest) != 0) {
            package = package->next;
        }
        AUTO_FREE char *folder = string_format("%s/%s", store->folder, digest);
        if (only_slug && digest_is_valid(digest)) {
            problem_store_drop_folder(store, only_slug, digest);
        } else if (!only_slug && !package) {
            folder_delete(folder);
        }
    }
}

bool problem_store_delete(struct problem_store *store, struct db *db, const char *slug,
                          struct error *err)
{
    if (!own_problem_delete(db, slug, err)) {
        return false;
    }
    const struct problem *installed = catalogue_find(store->catalogue, slug);
    if (installed && !catalogue_is_bundled(installed)) {
        catalogue_remove(store->catalogue, slug);
    }
    sweep(store, NULL, slug);
    return true;
}

static void skip(struct problem_store *store, const char *slug, const char *reason)
{
    log_warning("the problem %s is skipped: %s", slug, reason);
    cJSON *item = json_append_object(store->skipped);
    json_add_text(item, "slug", slug);
    json_add_text(item, "reason", reason);
}

// A later warpjudge may compute other versions, or refuse a package.
static bool load_needed(struct problem_store *store, struct db *db, const cJSON *package,
                        struct error *err)
{
    const char *slug = json_string_or(package, "slug", "");
    const char *digest = json_string_or(package, "digest", "");
    const struct problem *problem = NULL;
    if (!json_integer(package, "last") && !json_integer(package, "kept")) {
        return problem_store_unpack(store, db, slug, digest, err);
    }
    if (!problem_store_load(store, db, slug, digest, &problem, err)) {
        if (err->kind != ERROR_INVALID) {
            return false;
        }
        error_format_prefix(err, "a stored revision does not load");
        skip(store, slug, err->message);
    }
    return revisions_set_version(db, slug, digest, problem ? problem->version : NULL, err);
}

static bool is_installed(const cJSON *package)
{
    return json_integer(package, "last") && !json_integer(package, "withdrawn");
}

bool problem_store_open(struct problem_store *store, struct db *db, const char *data_folder,
                        struct catalogue *catalogue, struct error *err)
{
    *store = (struct problem_store){.catalogue = catalogue,
                                    .folder = string_format("%s/packages", data_folder),
                                    .skipped = cJSON_CreateArray(),
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    catalogue->lock = &store->lock;
    AUTO_JSON cJSON *needed = cJSON_CreateObject();
    if (!folder_make(store->folder, 0700, err) || !revisions_list_needed(db, needed, err)) {
        return false;
    }
    const cJSON *packages = json_member(needed, "packages");
    sweep(store, packages, NULL);
    const cJSON *package = NULL;
    cJSON_ArrayForEach (package, packages) {
        const char *slug = json_string_or(package, "slug", "");
        AUTO_PROBLEM struct problem *bundled =
            json_integer(package, "last") ? catalogue_remove(catalogue, slug) : NULL;
        if (bundled) {
            skip(store, slug, "the bundled problem gives way to the site's own of this slug");
        }
        if (!load_needed(store, db, package, err)) {
            return false;
        }
    }
    return true;
}

// Fails with ERROR_INVALID where the package is at fault.
static bool read_operators(const struct problem_store *store, const char *folder, const char *slug,
                           const struct own_problem *own, struct package *package,
                           struct error *err)
{
    AUTO_BUFFER struct buffer left_out = {0};
    AUTO_PROBLEM struct problem *problem = NULL;
    if (catalogue_find(store->catalogue, slug) || (own->exists && !own->is_operators)) {
        return error_set(err, ERROR_INVALID, "%s has that slug: rename the folder",
                         own->exists ? "a problem that was written on the site"
                                     : "a bundled problem");
    }
    // It is loaded where it lies first, so that a file which cannot be read is named.
    if (!load_folder(folder, &problem, err) ||
        !package_read_folder(folder, package, &left_out, err)) {
        err->kind = ERROR_INVALID;
        return false;
    }
    if (left_out.bytes) {
        log_warning("the site leaves out files of %s: %s", folder, left_out.data);
    }
    problem_free(&problem);
    return strcmp(package_digest(package).text, own->published) == 0 ||
           problem_store_try(store, slug, package, &problem, err);
}

static bool import(struct problem_store *store, struct db *db, const char *folder, const char *slug,
                   int64_t now_ms, struct error *err)
{
    AUTO_PACKAGE struct package package = {0};
    struct own_problem own;
    if (!own_problem_read(db, slug, 0, &own, err)) {
        return false;
    }
    if (!read_operators(store, folder, slug, &own, &package, err)) {
        if (err->kind == ERROR_INVALID) {
            skip(store, slug, err->message);
        }
        return err->kind == ERROR_INVALID;
    }
    struct digest digest = package_digest(&package);
    if (strcmp(digest.text, own.published) == 0) {
        return true;
    }
    AUTO_JSON cJSON *prepared = problem_store_prepare(&package);
    const struct problem *problem = NULL;
    return problem_store_save(db, slug, prepared, (struct edit){.at_ms = now_ms}, err) &&
           problem_store_load(store, db, slug, digest.text, &problem, err) &&
           revision_add(db, &(struct revision){slug, problem->version, 0, now_ms}, err);
}

static bool import_all(struct problem_store *store, struct db *db, const char *own_folder,
                       int64_t now_ms, struct error *err)
{
    AUTO_LISTING struct listing listing = {0};
    AUTO_JSON cJSON *slugs = own_folder ? cJSON_CreateArray() : NULL;
    if (own_folder && !listing_read(own_folder, &listing, err)) {
        return error_prefix(err, "cannot read the problems");
    }
    for (int i = 0; i < listing.count; i++) {
        const char *slug = listing.entries[i]->d_name;
        AUTO_FREE char *folder = string_format("%s/%s", own_folder, slug);
        struct stat status;
        if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
            continue;
        }
        json_append_format(slugs, "%s", slug);
        if (!import(store, db, folder, slug, now_ms, err)) {
            return false;
        }
    }
    return own_problems_note_folder(db, slugs, err);
}

bool problem_store_fill(struct problem_store *store, struct db *db, const char *own_folder,
                        int64_t now_ms, struct error *err)
{
    AUTO_JSON cJSON *needed = cJSON_CreateObject();
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = txn_begin(db, &txn, err) && import_all(store, db, own_folder, now_ms, err) &&
              revisions_list_needed(db, needed, err) && settings_clear_problems(db, err);
    const cJSON *package = NULL;
    cJSON_ArrayForEach (package, json_member(needed, "packages")) {
        const struct problem *problem = problem_store_find(
            store, json_string_or(package, "slug", ""), json_string_or(package, "digest", ""));
        if (problem && is_installed(package)) {
            catalogue_put(store->catalogue, (struct problem *)problem);
        }
    }
    for (size_t i = 0; ok && i < store->catalogue->count; i++) {
        const struct problem *problem = store->catalogue->problems[i];
        ok = settings_add_problem(db, problem->slug, problem->version, problem->title,
                                  catalogue_is_bundled(problem), err);
    }
    return ok && txn_commit(&txn, err);
}

void problem_store_close(struct problem_store *store)
{
    for (size_t i = 0; i < store->loaded_count; i++) {
        const char *slug = store->loaded[i]->slug;
        if (catalogue_find(store->catalogue, slug) == store->loaded[i]) {
            catalogue_remove(store->catalogue, slug);
        }
        problem_free(&store->loaded[i]);
    }
    free(store->loaded);
    free(store->folder);
    cJSON_Delete(store->skipped);
}
