#include "catalogue/problem.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "catalogue/arguments.h"
#include "catalogue/cases.h"
#include "catalogue/catalogue.h"
#include "catalogue/cost_cases.h"
#include "catalogue/describe.h"
#include "catalogue/fields.h"
#include "catalogue/files.h"
#include "catalogue/starter.h"
#include "catalogue/version.h"

#define FORMAT 1
#define MAX_SLUG_BYTES 64

void *problem_own(struct problem *problem, void *memory)
{
    struct problem_details *details = problem->details;
    details->owned = memory_resize(details->owned, details->owned_count + 1, sizeof(void *));
    return details->owned[details->owned_count++] = memory;
}

void problem_free(struct problem **problem)
{
    if (!*problem) {
        return;
    }
    struct problem_details *details = (*problem)->details;
    for (size_t i = 0; i < details->owned_count; i++) {
        free(details->owned[i]);
    }
    free(details->owned);
    free(details);
    free(TAKE(*problem));
}

bool problem_check_slug(const char *slug, struct error *err)
{
    size_t length = strspn(slug, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return (length && length <= MAX_SLUG_BYTES && !slug[length] && *slug != '-') ||
           error_set(err, ERROR_INVALID,
                     "\"%.80s\" cannot name a problem: use up to %d lower-case letters, digits and "
                     "hyphens, as in vector-add",
                     slug, MAX_SLUG_BYTES);
}

static bool name_from_folder(struct problem *problem, const char *folder, struct error *err)
{
    char *path = problem_own(problem, string_copy(folder));
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--) {
        path[end - 1] = '\0';
    }
    const char *slash = strrchr(path, '/');
    problem->folder = path;
    problem->slug = slash ? slash + 1 : path;
    return problem_check_slug(problem->slug, err) || error_prefix(err, "%s", path);
}

static bool read_text(struct problem *problem, const char *name, const char **text,
                      struct error *err)
{
    AUTO_BUFFER struct buffer contents = {0};
    if (!package_read_text(problem->folder, name, &contents, err)) {
        return false;
    }
    *text = problem_own(problem, string_copy(buffer_text(&contents)));
    return true;
}

// A function that the package defines but does not declare would silently never run.
static bool read_hook(struct fields *fields, const char *name)
{
    bool declared = fields_bool(fields, name, false);
    AUTO_FREE char *definition = string_format("\nvoid %s(", name);
    if (!declared && strstr(fields->problem->reference, definition)) {
        fields_refuse(fields, name, "must be true, since reference.cu defines %s()", name);
    }
    return declared;
}

static bool read_hooks(struct problem *problem, const cJSON *object, struct error *err)
{
    AUTO_JSON cJSON *none = cJSON_CreateObject();
    struct fields fields = fields_open(problem, object ? object : none, err);
    problem->prepares = read_hook(&fields, "prepare");
    problem->reviews = read_hook(&fields, "review");
    return fields_finish(&fields) || error_prefix(err, "reference");
}

static bool read_definition(struct problem *problem, const cJSON *json, struct error *err)
{
    static const char *const difficulties[] = {"easy", "medium", "hard"};
    struct problem_details *details = problem->details;
    struct fields fields = fields_open(problem, json, err);
    if (cJSON_GetNumberValue(fields_member(&fields, "format", REQUIRED)) != FORMAT) {
        fields_refuse(&fields, "format", "must be %d, the one that this warpjudge reads", FORMAT);
    }
    problem->title = fields_string(&fields, "title", REQUIRED);
    details->difficulty =
        difficulties[fields_word(&fields, "difficulty", difficulties, ARRAY_COUNT(difficulties))];
    details->tags = fields_strings(&fields, "tags");
    details->hints = fields_strings(&fields, "hints");
    problem->baseline = fields_string(&fields, "baseline", OPTIONAL);
    problem->forbids_cub_and_thrust = fields_bool(&fields, "forbid_cub_and_thrust", false);
    const cJSON *arguments = fields_list(&fields, "arguments", REQUIRED, PROBLEM_MAX_ARGUMENTS);
    if (!arguments || !arguments_read(problem, arguments, err)) {
        return false;
    }
    details->bytes = fields_formula(&fields, "bytes", REQUIRED, SCOPE_SCALARS);
    details->operations = fields_formula(&fields, "operations", REQUIRED, SCOPE_SCALARS);
    const cJSON *hooks = fields_member(&fields, "reference", OPTIONAL);
    struct case_sources cases;
    cases.ranked = fields_list(&fields, "ranked", REQUIRED, CASES_MAX_LISTED);
    const cJSON *counted = fields_member(&fields, "counted", OPTIONAL);
    cases.cases = fields_list(&fields, "cases", OPTIONAL, CASES_MAX_LISTED);
    cases.patterns = fields_list(&fields, "patterns", OPTIONAL, CASES_MAX_LISTED);
    cases.examples = fields_list(&fields, "examples", REQUIRED, CASES_MAX_LISTED);
    return fields_finish(&fields) && read_hooks(problem, hooks, err) &&
           cases_read(problem, &cases, err) && cost_cases_read(problem, counted, err);
}

// Cuts the text at its last dot, and returns what followed: "" where there is none.
static const char *cut_suffix(char *text)
{
    char *dot = strrchr(text, '.');
    if (!dot) {
        return "";
    }
    *dot = '\0';
    return dot + 1;
}

static bool read_solutions(struct problem *problem, struct error *err)
{
    AUTO_FREE char *folder = string_format("%s/solutions", problem->folder);
    AUTO_LISTING struct listing listing = {0};
    if (!listing_read(folder, &listing, err)) {
        return err->kind == ERROR_NOT_FOUND;
    }
    struct problem_solution *solutions =
        problem_own(problem, memory_new(listing.count + 1, sizeof *solutions));
    problem->solutions = solutions;
    for (int i = 0; i < listing.count; i++) {
        const char *file = listing.entries[i]->d_name;
        char *name = problem_own(problem, string_copy(file));
        const char *suffix = cut_suffix(name);
        // By their names, none can be taken for `plain` or `tuned`, nor a script for a solution.
        bool is_triton = strcmp(suffix, "py") == 0 && text_starts_with(name, "triton");
        if (strcmp(suffix, "cu") != 0 && !is_triton) {
            continue;
        }
        struct problem_solution *solution = &solutions[problem->solution_count++];
        solution->name = name;
        solution->path = problem_own(problem, string_format("%s/%s", folder, file));
        if (!verdict_parse(cut_suffix(name), &solution->verdict)) {
            return error_set(err, ERROR_INVALID,
                             "%s: name it NAME.VERDICT.cu, as in plain.accepted.cu or "
                             "no-tail.wrong_answer.cu",
                             solution->path);
        }
    }
    return true;
}

static bool read_starter(struct problem *problem, struct error *err)
{
    AUTO_FREE char *path = string_format("%s/starter.cu", problem->folder);
    problem->has_own_starter = access(path, F_OK) == 0;
    if (problem->has_own_starter) {
        return read_text(problem, "starter.cu", &problem->starter, err);
    }
    bool easy = strcmp(problem->details->difficulty, "easy") == 0;
    problem->starter =
        problem_own(problem, easy ? starter_with_kernel(problem) : starter_empty(problem));
    return true;
}

bool problem_load(const char *folder, struct problem **problem, struct error *err)
{
    AUTO_PROBLEM struct problem *loaded = memory_new(1, sizeof *loaded);
    loaded->details = memory_new(1, sizeof *loaded->details);
    AUTO_BUFFER struct buffer definition = {0};
    AUTO_BUFFER struct buffer helpers = {0};
    if (!name_from_folder(loaded, folder, err) ||
        !package_read_text(loaded->folder, "problem.json", &definition, err) ||
        !read_text(loaded, "statement.md", &loaded->details->statement, err) ||
        !read_text(loaded, "reference.cu", &loaded->reference, err) ||
        !read_solutions(loaded, err) || !catalogue_read_helpers(&helpers, err)) {
        return false;
    }
    AUTO_JSON cJSON *json = NULL;
    if (!json_parse(definition.data, definition.bytes, &json, err) ||
        !read_definition(loaded, json, err)) {
        return error_prefix(err, "%s/problem.json", loaded->folder);
    }
    if (loaded->baseline && !read_text(loaded, "baseline.cu", &loaded->baseline_source, err)) {
        return false;
    }
    loaded->signature = problem_own(loaded, describe_signature(loaded));
    if (!read_starter(loaded, err)) {
        return false;
    }
    version_compute(loaded, json, buffer_text(&helpers));
    *problem = TAKE(loaded);
    return true;
}
