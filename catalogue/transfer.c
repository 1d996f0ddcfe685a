#include "catalogue/transfer.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/catalogue.h"
#include "catalogue/files.h"

static const char *const file_names[] = {"statement.md", "reference.cu", "baseline.cu",
                                         "problem.json"};

// A file that cannot be read is missed by package_unpack, if it matters.
cJSON *package_pack(const struct problem *problem)
{
    cJSON *files = cJSON_CreateObject();
    for (size_t i = 0; i < ARRAY_COUNT(file_names); i++) {
        AUTO_BUFFER struct buffer text = {0};
        if (package_read_text(problem->folder, file_names[i], &text, &(struct error){0})) {
            cJSON_AddStringToObject(files, file_names[i], buffer_text(&text));
        }
    }
    return files;
}

// Both names come from the broker.
static bool name_folder(const char *slug, const char *version, char **folder, struct error *err)
{
    size_t digits = sizeof((struct problem){0}.version) - 1;
    if (strspn(version, "0123456789abcdef") != digits || version[digits]) {
        return error_set(err, ERROR_INVALID, "a version is %zu hexadecimal digits", digits);
    }
    AUTO_FREE char *cache = path_of_cache();
    *folder = string_format("%s/problems/%s/%s", cache, version, slug);
    return problem_check_slug(slug, err);
}

static bool check_version(const char *folder, const char *version, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    return problem_load(folder, &problem, err) &&
           (strcmp(problem->version, version) == 0 ||
            error_set(err, ERROR_CONFLICT,
                      "the server's files make version %s here: restart the server if they have "
                      "changed, and run the same warpjudge on both",
                      problem->version));
}

const char *package_cache_find(struct package_cache *packages, const char *slug,
                               const char *version)
{
    AUTO_FREE char *folder = NULL;
    struct error ignored;
    if (!name_folder(slug, version, &folder, &ignored)) {
        return NULL;
    }
    packages->found = packages->found ? packages->found : cJSON_CreateObject();
    if (!json_member(packages->found, folder)) {
        AUTO_PROBLEM struct problem *installed = NULL;
        if (catalogue_load_one(packages->own_problems, slug, &installed, &ignored) &&
            strcmp(installed->version, version) == 0) {
            cJSON_AddStringToObject(packages->found, folder, "");
        } else if (check_version(folder, version, &ignored)) {
            cJSON_AddStringToObject(packages->found, folder, folder);
        }
    }
    return json_string_or(packages->found, folder, NULL);
}

bool package_unpack(const char *slug, const char *version, const cJSON *files, struct error *err)
{
    AUTO_FREE char *folder = NULL;
    // A contest's problems are secret.
    bool ok = name_folder(slug, version, &folder, err) && folder_make(folder, 0700, err);
    for (size_t i = 0; ok && i < ARRAY_COUNT(file_names); i++) {
        const char *text = json_string_or(files, file_names[i], NULL);
        AUTO_FREE char *path = string_format("%s/%s", folder, file_names[i]);
        ok = !text || file_write(path, text, strlen(text), 0600, err);
    }
    return (ok && check_version(folder, version, err)) ||
           error_prefix(err, "cannot fetch version %.16s of %.64s", version, slug);
}

void package_cache_clear(struct package_cache *packages)
{
    cJSON_Delete(TAKE(packages->found));
}
