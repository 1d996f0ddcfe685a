#include "protocol/job.h"

#include <string.h>

#define AT(member) .offset = offsetof(struct job, member)
#define FLAGGED(member) AT(member), .flag_offset = offsetof(struct job, has_##member)

// The options, which a submission stores as JSON, come first.
#define OPTION_COUNT 5
static const struct field job_fields[] = {
    {"sizes", FIELD_JSON, SHAPE_ONE, AT(sizes), .optional = true},
    {"arguments", FIELD_TEXT, SHAPE_LIST, AT(arguments), .optional = true},
    {"fast_math", FIELD_BOOL, SHAPE_ONE, FLAGGED(fast_math), .optional = true},
    {"debug", FIELD_BOOL, SHAPE_ONE, FLAGGED(debug), .optional = true},
    {"every_case", FIELD_BOOL, SHAPE_ONE, FLAGGED(every_case), .optional = true},
    {"kind", FIELD_ENUM, SHAPE_ONE, FLAGGED(kind), .optional = true, .names = job_kind_names,
     .name_count = JOB_KIND_COUNT},
    {"language", FIELD_ENUM, SHAPE_ONE, AT(language), .optional = true, .names = language_names,
     .name_count = LANGUAGE_COUNT},
    {"problem", FIELD_TEXT, SHAPE_ONE, AT(problem_slug), .optional = true},
    {"problem_version", FIELD_TEXT, SHAPE_ONE, AT(problem_version), .optional = true},
    {"problem_folder", FIELD_TEXT, SHAPE_ONE, AT(problem_folder), .optional = true},
    {"problem_package", FIELD_TEXT, SHAPE_ONE, AT(problem_package), .optional = true},
    {"untrusted", FIELD_BOOL, SHAPE_ONE, AT(untrusted), .optional = true},
    {"mutants", FIELD_INTEGER, SHAPE_ONE, AT(mutants), .optional = true},
    {"source", FIELD_TEXT, SHAPE_ONE, AT(source), .optional = true},
    {"judged", FIELD_JSON, SHAPE_ONE, AT(judged), .optional = true},
    {"repairs", FIELD_BOOL, SHAPE_ONE, AT(repairs), .optional = true},
    {"rivals", FIELD_TEXT, SHAPE_LIST, FLAGGED(rivals), .optional = true},
    {"rival_languages", FIELD_ENUM, SHAPE_LIST, AT(rival_languages), .optional = true,
     .names = language_names, .name_count = LANGUAGE_COUNT},
};

static const struct record_type job_type = RECORD_TYPE(struct job, job_fields);
static const struct record_type options_type = {sizeof(struct job), job_fields, OPTION_COUNT};
static const struct record_type rest_type = {sizeof(struct job), job_fields + OPTION_COUNT,
                                             ARRAY_COUNT(job_fields) - OPTION_COUNT};

bool job_from_json(const cJSON *message, struct job *job, struct error *err)
{
    if (!record_from_json(&job_type, message, job, err)) {
        return false;
    }
    job->source_bytes = strlen(job->source ?: "");
    return job->source || error_set(err, ERROR_INVALID, "\"source\" is missing");
}

cJSON *job_message(const struct job *job, int64_t id)
{
    cJSON *message = record_to_json(&options_type, job);
    cJSON_AddStringToObject(message, "type", "job");
    json_add_integer(message, "id", id);
    record_add_members(&rest_type, job, message);
    return message;
}

void job_free(struct job *job)
{
    record_free(&job_type, job);
}
