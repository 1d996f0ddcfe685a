#include "catalogue/catalogue.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/files.h"

// The folders that are packages, sorted by slug.
struct shelf {
    char **paths;
    size_t count;
};

static void shelf_free(struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->count; i++) {
        free(shelf->paths[i]);
    }
    free(shelf->paths);
}

static const char *slug_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

static int by_slug(const void *a, const void *b)
{
    return strcmp(slug_of(*(char *const *)a), slug_of(*(char *const *)b));
}

static bool shelf_add(struct shelf *shelf, const char *folder, struct error *err)
{
    AUTO_LISTING struct listing listing = {0};
    if (!listing_read(folder, &listing, err)) {
        return false;
    }
    shelf->paths = memory_resize(shelf->paths, shelf->count + listing.count + 1, sizeof(char *));
    for (int i = 0; i < listing.count; i++) {
        AUTO_FREE char *path = string_format("%s/%s", folder, listing.entries[i]->d_name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            shelf->paths[shelf->count++] = TAKE(path);
        }
    }
    return true;
}

static bool shelf_read(const char *own_folder, struct shelf *shelf, struct error *err)
{
    AUTO_FREE char *bundled = path_of_shared("problems");
    if (!shelf_add(shelf, bundled, err) || (own_folder && !shelf_add(shelf, own_folder, err))) {
        return error_prefix(err, "cannot read the problems");
    }
    qsort(shelf->paths, shelf->count, sizeof(char *), by_slug);
    for (size_t i = 1; i < shelf->count; i++) {
        if (by_slug(&shelf->paths[i - 1], &shelf->paths[i]) == 0) {
            return error_set(err, ERROR_INVALID, "%s and %s have the same slug: rename your own",
                             shelf->paths[i - 1], shelf->paths[i]);
        }
    }
    return true;
}

bool catalogue_load(const char *own_folder, struct catalogue *catalogue, struct error *err)
{
    *catalogue = (struct catalogue){0};
    CLEANUP(shelf_free) struct shelf shelf = {0};
    if (!shelf_read(own_folder, &shelf, err)) {
        return false;
    }
    catalogue->problems = memory_new(shelf.count + 1, sizeof(struct problem *));
    for (; catalogue->count < shelf.count; catalogue->count++) {
        size_t i = catalogue->count;
        if (!problem_load(shelf.paths[i], &catalogue->problems[i], err)) {
            catalogue_free(catalogue);
            return false;
        }
    }
    return true;
}

void catalogue_free(struct catalogue *catalogue)
{
    for (size_t i = 0; i < catalogue->count; i++) {
        problem_free(&catalogue->problems[i]);
    }
    free(catalogue->problems);
    *catalogue = (struct catalogue){0};
}

static pthread_mutex_t *lock(const struct catalogue *catalogue)
{
    if (catalogue->lock) {
        pthread_mutex_lock(catalogue->lock);
    }
    return catalogue->lock;
}

static void unlock(pthread_mutex_t **held)
{
    if (*held) {
        pthread_mutex_unlock(*held);
    }
}

// Yields the problem of that slug, or NULL, and its place or the one that it would have.
static struct problem *locate(const struct catalogue *catalogue, const char *slug, size_t *at)
{
    int order = -1;
    for (*at = 0; *at < catalogue->count; ++*at) {
        if ((order = strcmp(catalogue->problems[*at]->slug, slug)) >= 0) {
            break;
        }
    }
    return order == 0 ? catalogue->problems[*at] : NULL;
}

const struct problem *catalogue_find(const struct catalogue *catalogue, const char *slug)
{
    CLEANUP(unlock) __attribute__((unused)) pthread_mutex_t *held = lock(catalogue);
    return locate(catalogue, slug, &(size_t){0});
}

struct problem *catalogue_put(struct catalogue *catalogue, struct problem *problem)
{
    CLEANUP(unlock) __attribute__((unused)) pthread_mutex_t *held = lock(catalogue);
    size_t at = 0;
    struct problem *replaced = locate(catalogue, problem->slug, &at);
    if (!replaced) {
        catalogue->problems =
            memory_resize(catalogue->problems, catalogue->count + 1, sizeof(struct problem *));
        memmove(&catalogue->problems[at + 1], &catalogue->problems[at],
                (catalogue->count++ - at) * sizeof(struct problem *));
    }
    catalogue->problems[at] = problem;
    return replaced;
}

struct problem *catalogue_remove(struct catalogue *catalogue, const char *slug)
{
    CLEANUP(unlock) __attribute__((unused)) pthread_mutex_t *held = lock(catalogue);
    size_t at = 0;
    struct problem *removed = locate(catalogue, slug, &at);
    if (removed) {
        memmove(&catalogue->problems[at], &catalogue->problems[at + 1],
                (--catalogue->count - at) * sizeof(struct problem *));
    }
    return removed;
}

// Levenshtein's distance, ignoring the case of what was typed.
static size_t edit_distance(const char *typed, const char *slug)
{
    size_t length = strnlen(slug, NAME_MAX);
    size_t row[NAME_MAX + 1];
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < NAME_MAX && typed[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)typed[i]) != slug[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

bool catalogue_load_one(const char *own_folder, const char *slug, struct problem **problem,
                        struct error *err)
{
    CLEANUP(shelf_free) struct shelf shelf = {0};
    if (!shelf_read(own_folder, &shelf, err)) {
        return false;
    }
    const char *nearest = "none";
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < shelf.count; i++) {
        const char *known = slug_of(shelf.paths[i]);
        if (strcmp(known, slug) == 0) {
            return problem_load(shelf.paths[i], problem, err);
        }
        size_t distance = edit_distance(slug, known);
        if (distance < least) {
            least = distance;
            nearest = known;
        }
    }
    return error_set(err, ERROR_NOT_FOUND,
                     "there is no problem \"%.80s\"; the nearest is %s, and `warpjudge problem "
                     "list` shows them all",
                     slug, nearest);
}

bool catalogue_is_bundled(const struct problem *problem)
{
    AUTO_FREE char *bundled = path_of_shared("problems");
    AUTO_FREE char *folder = string_format("%s/%s", bundled, problem->slug);
    return strcmp(problem->folder, folder) == 0;
}

bool catalogue_read_helpers(struct buffer *text, struct error *err)
{
    AUTO_FREE char *bundled = path_of_shared("problems");
    return package_read_text(bundled, "reference.cuh", text, err);
}
