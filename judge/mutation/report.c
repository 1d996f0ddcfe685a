#include "judge/mutation/report.h"

static const char *const outcome_names[] = {[MUTANT_REJECTED] = "rejected",
                                            [MUTANT_TIMED_OUT] = "timed_out",
                                            [MUTANT_EXPLAINED] = "explained",
                                            [MUTANT_SURVIVED] = "survived"};

#define OF_MUTANT(member, type)                                                                    \
    #member, type, SHAPE_ONE, .offset = offsetof(struct judged_mutant, member)
static const struct field mutant_fields[] = {
    {OF_MUTANT(id, FIELD_TEXT)},
    {"operator", FIELD_ENUM, SHAPE_ONE, .offset = offsetof(struct judged_mutant, made_by),
     .names = mutation_operator_names, .name_count = MUTATION_OPERATOR_COUNT},
    {OF_MUTANT(line, FIELD_INTEGER)},
    {OF_MUTANT(function, FIELD_TEXT)},
    {OF_MUTANT(before, FIELD_TEXT)},
    {OF_MUTANT(after, FIELD_TEXT)},
    {OF_MUTANT(nth, FIELD_INTEGER)},
    {OF_MUTANT(outcome, FIELD_ENUM), .names = outcome_names, .name_count = MUTANT_OUTCOME_COUNT},
    {OF_MUTANT(verdict, FIELD_ENUM), .names = verdict_names, .name_count = VERDICT_COUNT},
    {OF_MUTANT(failed_case, FIELD_TEXT), .optional = true},
    {OF_MUTANT(why, FIELD_TEXT), .optional = true},
    {OF_MUTANT(tolerance_used, FIELD_NUMBER), .optional = true,
     .flag_offset = offsetof(struct judged_mutant, has_tolerance_used)},
    {OF_MUTANT(cost, FIELD_NUMBER), .optional = true},
    {OF_MUTANT(time_us, FIELD_NUMBER), .optional = true},
};
static const struct record_type mutant_type = RECORD_TYPE(struct judged_mutant, mutant_fields);

#define OF_STALE(member, type)                                                                     \
    #member, type, SHAPE_ONE, .offset = offsetof(struct stale_explanation, member)
static const struct field stale_fields[] = {
    {OF_STALE(explanation, FIELD_RECORD), .record = &explanation_type},
    {OF_STALE(reason, FIELD_TEXT)},
};
static const struct record_type stale_type = RECORD_TYPE(struct stale_explanation, stale_fields);

#define OF_REPORT(member, type, shape)                                                             \
    #member, type, shape, .offset = offsetof(struct mutation_report, member)
static const struct field report_fields[] = {
    {OF_REPORT(problem, FIELD_TEXT, SHAPE_ONE)},
    {OF_REPORT(solution, FIELD_TEXT, SHAPE_ONE)},
    {OF_REPORT(backend, FIELD_TEXT, SHAPE_ONE)},
    {OF_REPORT(error, FIELD_TEXT, SHAPE_ONE), .optional = true},
    {OF_REPORT(cost, FIELD_NUMBER, SHAPE_ONE), .optional = true},
    {OF_REPORT(time_us, FIELD_NUMBER, SHAPE_ONE), .optional = true},
    {OF_REPORT(possible, FIELD_INTEGER, SHAPE_ONE)},
    {OF_REPORT(not_compiled, FIELD_INTEGER, SHAPE_ONE)},
    {OF_REPORT(same_code, FIELD_INTEGER, SHAPE_ONE)},
    {OF_REPORT(mutants, FIELD_RECORD, SHAPE_LIST), .record = &mutant_type},
    {OF_REPORT(stale, FIELD_RECORD, SHAPE_LIST), .record = &stale_type},
    {OF_REPORT(seconds, FIELD_NUMBER, SHAPE_ONE)},
};
const struct record_type mutation_report_type = RECORD_TYPE(struct mutation_report, report_fields);
