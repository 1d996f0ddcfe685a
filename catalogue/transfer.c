#include "catalogue/transfer.h"

#include <string.h>

#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/catalogue.h"
#include "catalogue/package.h"

cJSON *package_pack(const char *folder)
{
    AUTO_PACKAGE struct package package = {0};
    AUTO_BUFFER struct buffer skipped = {0};
    (void)!package_read_folder(folder, &package, &skipped, &(struct error){0});
    return package_to_json(&package);
}

static char *key_of(const struct job *job)
{
    return string_format("%s/%s/%s", job->problem_slug ?: "", job->problem_version ?: "",
                         job->problem_package ?: "");
}

static void remember(struct package_cache *packages, const struct job *job, const char *folder)
{
    AUTO_FREE char *key = key_of(job);
    packages->found = packages->found ?: cJSON_CreateObject();
    cJSON_AddStringToObject(packages->found, key, folder);
}

const char *package_cache_find(struct package_cache *packages, const struct job *job)
{
    if (!job->problem_version && !job->problem_package) {
        return "";
    }
    AUTO_FREE char *key = key_of(job);
    AUTO_PROBLEM struct problem *bundled = NULL;
    if (!json_member(packages->found, key) && !job->problem_package &&
        catalogue_load_one(NULL, job->problem_slug ?: "", &bundled, &(struct error){0}) &&
        strcmp(bundled->version, job->problem_version) == 0) {
        remember(packages, job, "");
    }
    return json_string_or(packages->found, key, NULL);
}

static bool check_version(const char *folder, const char *version, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    return problem_load(folder, &problem, err) &&
           (!version || strcmp(problem->version, version) == 0 ||
            error_set(err, ERROR_CONFLICT,
                      "the server's files make version %s here: run the same warpjudge on both",
                      problem->version));
}

// Every name comes from the broker.
bool package_unpack(struct package_cache *packages, const struct job *job, const cJSON *files,
                    struct error *err)
{
    const char *slug = job->problem_slug ?: "";
    AUTO_PACKAGE struct package package = {0};
    AUTO_FREE char *cache = path_of_cache();
    AUTO_FREE char *parent = string_format("%s/problems", cache);
    AUTO_FREE char *folder = NULL;
    if (!problem_check_slug(slug, err) || !package_from_json(files, &package, err) ||
        !(!job->problem_package ||
          strcmp(package_digest(&package).text, job->problem_package) == 0 ||
          error_set(err, ERROR_CONFLICT,
                    "its files have changed in the server's data folder: restart the server")) ||
        !package_install(&package, parent, slug, &folder, err) ||
        !check_version(folder, job->problem_version, err)) {
        return error_prefix(err, "cannot fetch %.64s", slug);
    }
    remember(packages, job, folder);
    return true;
}

void package_cache_clear(struct package_cache *packages)
{
    cJSON_Delete(TAKE(packages->found));
}
