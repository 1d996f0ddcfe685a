// The site's own problems: who may work on them, and what they see.
#include "server/api/authoring.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "db/revisions.h"
#include "server/accounts/rules.h"
#include "server/api/handlers.h"
#include "server/api/starters.h"

#define AUTHORS_MAX 50

bool request_own_problem(const struct request *request, const char *slug, struct own_problem *own,
                         struct error *err)
{
    return own_problem_read(request->db, slug, request->caller.id, own, err) &&
           ((own->exists && (own->by_reader || request->caller.role == ROLE_ADMIN)) ||
            error_set(err, ERROR_NOT_FOUND, "\"%.100s\" is not a problem that you are an author of",
                      slug));
}

bool request_editable_problem(const struct request *request, struct own_problem *own,
                              struct error *err)
{
    return request_own_problem(request, request->parameter, own, err) &&
           (!own->in_folder ||
            error_set(err, ERROR_CONFLICT,
                      "%s comes from the server's folder of problems: change it there, or make a "
                      "copy",
                      request->parameter));
}

bool draft_check_unchanged(const struct request *request, const struct own_problem *own,
                           const char *digest, struct error *err)
{
    return strcmp(own->draft, digest) == 0 ||
           error_set(err, ERROR_CONFLICT,
                     "the draft of %s has changed since you last saw it: look at it, and try again",
                     request->parameter);
}

bool own_problems_get(struct request *request, struct error *err)
{
    bool is_admin = request->caller.role == ROLE_ADMIN;
    cJSON_AddItemToObject(request->reply, "skipped",
                          is_admin ? cJSON_Duplicate(request->site->store.skipped, true)
                                   : cJSON_CreateArray());
    return own_problems_list(request->db, request->caller.id, is_admin, request->reply, err);
}

static void add_files(const struct package *package, cJSON *into)
{
    cJSON *files = cJSON_AddArrayToObject(into, "files");
    for (size_t i = 0; i < package->count; i++) {
        const struct package_file *file = &package->files[i];
        cJSON *item = json_append_object(files);
        cJSON_AddStringToObject(item, "name", file->name);
        cJSON_AddStringToObject(item, "digest", package_file_digest(file).text);
        json_add_integer(item, "bytes", (int64_t)file->content.bytes);
        if (package_file_is_text(file)) {
            cJSON_AddStringToObject(item, "text", buffer_text(&file->content));
        }
    }
}

// A Problem, as it would be on the site.
static cJSON *preview_of(const struct problem *problem)
{
    cJSON *preview = problem_detail_json(problem);
    cJSON *starters = cJSON_AddObjectToObject(preview, "starters");
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        AUTO_FREE char *starter = starter_of(problem, language);
        cJSON_AddStringToObject(starters, language_names[language], starter);
    }
    json_add_integer(preview, "solvers", 0);
    return preview;
}

bool own_problem_get(struct request *request, struct error *err)
{
    const char *slug = request->parameter;
    AUTO_PACKAGE struct package package = {0};
    AUTO_PROBLEM struct problem *problem = NULL;
    struct own_problem own;
    struct error fault;
    if (!request_own_problem(request, slug, &own, err) ||
        !own_problem_describe(request->db, slug, &request->caller, request->reply, err) ||
        !own_problem_describe_verification(request->db, slug, request->reply, err) ||
        !problem_store_read(request->db, slug, own.draft, &package, err)) {
        return false;
    }
    add_files(&package, request->reply);
    if (problem_store_try(&request->site->store, slug, &package, &problem, &fault)) {
        cJSON_AddItemToObject(request->reply, "preview", preview_of(problem));
    } else {
        json_add_text(request->reply, "error",
                      fault.kind == ERROR_INVALID
                          ? fault.message
                          : "The server cannot write the files out to read them. Tell an admin.");
    }
    return true;
}

bool archive_get(struct request *request, struct error *err)
{
    const char *slug = request->parameter;
    AUTO_PACKAGE struct package package = {0};
    AUTO_BUFFER struct buffer zip = {0};
    AUTO_FREE char *digest = NULL;
    struct own_problem own;
    int64_t number = 0;
    int fd = -1;
    if (!request_own_problem(request, slug, &own, err) ||
        !request_integer(request, "revision", 1, INT32_MAX, &number, err) ||
        (number && !revision_find(request->db, slug, number, &digest, err)) ||
        !problem_store_read(request->db, slug, digest ?: own.draft, &package, err) ||
        !package_to_zip(&package, slug, &zip, err) ||
        !memfd_from("an archive", zip.data, zip.bytes, &fd, err)) {
        return false;
    }
    AUTO_FREE char *name = string_format("%s.zip", slug);
    http_name_download(request->exchange, name);
    http_respond_file(request->exchange, "application/zip", fd, zip.bytes);
    return true;
}

static bool check_authors(const struct request *request, const cJSON *names, struct error *err)
{
    if (!cJSON_IsArray(names) || cJSON_GetArraySize(names) > AUTHORS_MAX) {
        return error_set(err, ERROR_INVALID, "\"authors\" must be a list of up to %d names",
                         AUTHORS_MAX);
    }
    bool has_caller = request->caller.role == ROLE_ADMIN;
    for (const cJSON *name = names->child; name; name = name->next) {
        struct user user;
        if (!request_user(request, cJSON_GetStringValue(name) ?: "", &user, err)) {
            return false;
        }
        if (!access_allows(ACCESS_ORGANISER, &user)) {
            return error_set(err, ERROR_INVALID,
                             "%s is not an organiser: an admin must make them one first",
                             user.name);
        }
        has_caller |= user.id == request->caller.id;
    }
    return has_caller ||
           error_set(err, ERROR_INVALID, "keep your own name: another author can take it off");
}

bool authors_set(struct request *request, struct error *err)
{
    const cJSON *names = json_member(request->body, "authors");
    struct own_problem own;
    return request_own_problem(request, request->parameter, &own, err) &&
           check_authors(request, names, err) &&
           own_problem_set_authors(request->db, request->parameter, names, err);
}

bool own_problem_remove(struct request *request, struct error *err)
{
    struct site *site = request->site;
    struct own_problem own;
    return request_editable_problem(request, &own, err) &&
           (!own.unfinished_id ||
            error_set(err, ERROR_CONFLICT, "stop the verification first, or wait for it")) &&
           problem_store_delete(&site->store, request->db, request->parameter, err);
}
