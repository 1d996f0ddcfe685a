// A problem package, read and checked. docs/problems.md gives the format. A loaded
// problem never changes, so any thread may read it.
#pragma once

#include <stdint.h>

#include "base/json.h"
#include "catalogue/element.h"
#include "protocol/verdict.h"

#define PROBLEM_MAX_ARGUMENTS 20
#define PROBLEM_MAX_DIMENSIONS 5
// For the arrays of one case, with the referee's copies and expected values.
#define PROBLEM_MAX_DEVICE_BYTES 8e9

struct element_info {
    const char *name;   // in problem.json and in C++: "float", "half", "int8_t", "unsigned int"
    const char *header; // that declares it, or NULL
    size_t bytes;
    bool integer;
    double least; // finite value
    double most;
    double underflow; // what flushing or rounding a tiny value may cost, with a margin
    double epsilon;   // of a float: the next value is larger by at most this share
};

const struct element_info *element_describe(enum element_type type);
// Whether the value is in the type's range, and whole for an integer. Floats hold infinities too.
bool element_holds(const struct element_info *type, double value);

enum argument_role {
    ROLE_INPUT,     // an array that solve reads
    ROLE_OUTPUT,    // an array that it writes
    ROLE_IN_PLACE,  // an array that it reads and writes
    ROLE_SIZE,      // a scalar that a case fixes
    ROLE_PARAMETER, // a scalar that each round draws, unless the case fixes it
};

struct argument {
    const char *name;
    enum element_type type;
    enum argument_role role;
    bool zeroed;                  // an output that arrives zeroed, not poisoned
    struct argument_rules *rules; // its formulas
    bool writable;                // an input that solve takes without const, and may overwrite
    const char *partly_read;      // why some of an input may not affect the answer, or NULL
    const char *guessable;        // why a constant or stale output may be right, or NULL
};

bool argument_is_array(const struct argument *argument);
bool argument_is_read(const struct argument *argument);      // an input, or in place
bool argument_is_written(const struct argument *argument);   // an output, or in place
bool argument_is_read_only(const struct argument *argument); // an input that is not writable

enum case_kind {
    CASE_EXAMPLE, // or, where no example keeps to the limits, a copy of the cheapest case
    CASE_EDGE,    // generated from the limits, or listed by the author
    CASE_RANKED,
};

struct problem_case {
    enum case_kind kind;
    const char *pattern; // the name of an edge case that writes some inputs, or NULL
    char label[160];     // "M=3, N=5, K=2", or "N=99 (all equal)"
    double scalars[PROBLEM_MAX_ARGUMENTS]; // by argument; NaN where a round draws it
    // For an example or a pattern, by argument: the values as listed, or NULL. A pattern lists no
    // outputs.
    const double *inputs[PROBLEM_MAX_ARGUMENTS];
    const double *outputs[PROBLEM_MAX_ARGUMENTS];
    double cost; // operations plus a charge for each element: what the emulator's budget counts
    // For an example or a pattern, by argument: stands in for `inputs`. written.h reads either.
    const struct formula *const *input_formulas;
};

// An item of "examples".
struct problem_example {
    struct problem_case written;
    bool answered;      // it has its outputs
    bool within_limits; // and so is also one of the problem's cases
    bool is_short;      // enough for the problem's page
};

// A file solutions/NAME.VERDICT.cu.
struct problem_solution {
    const char *name;
    const char *path;
    enum verdict verdict;
};

struct problem {
    const char *slug;
    const char *folder;
    const char *title;
    char version[17]; // the hash of what decides verdicts and times, in hexadecimal
    struct argument arguments[PROBLEM_MAX_ARGUMENTS];
    size_t argument_count;
    const struct problem_case *cases; // examples, then edges by rising cost, then ranked
    size_t case_count;
    const struct problem_example *examples;
    size_t example_count;
    const struct problem_solution *solutions;
    size_t solution_count;
    const char *signature; // extern "C" void solve(const float* A, ...)
    const char *starter;   // in CUDA C++
    bool has_own_starter;  // it is the package's starter.cu
    bool forbids_cub_and_thrust;
    const char *reference; // the text of reference.cu
    bool prepares;         // reference.cu has prepare(), which shapes the inputs
    bool reviews;          // reference.cu has review(), which admits other valid answers
    const char *baseline;  // the library that baseline.cu calls, such as "cuBLAS"; or NULL
    const char *baseline_source;
    bool untrusted; // it was uploaded to a site, so its code is as hostile as a submission's
    struct problem_details *details;
};

// A slug is a package's folder name. Fails with ERROR_INVALID, giving the rule.
MUST_USE bool problem_check_slug(const char *slug, struct error *err);

// Fails with ERROR_INVALID, naming the file and the field.
MUST_USE bool problem_load(const char *folder, struct problem **problem, struct error *err);
void problem_free(struct problem **problem);
#define AUTO_PROBLEM CLEANUP(problem_free)

// A case of the person's choosing, from {"N": 1000}. Sizes left out take their ranked values, as
// far as the limits allow. Fails with ERROR_INVALID, naming the limit that a value breaks.
MUST_USE bool problem_case_from_json(const struct problem *problem, const cJSON *sizes,
                                     struct problem_case *chosen, struct error *err);

// The first ranked case, with its largest sizes brought down through the powers of two until it
// costs no more than `cost`. Where the limits rule that out, the first example.
struct problem_case problem_case_within(const struct problem *problem, double cost);

// For lists: slug, title, difficulty, tags and version. The caller owns it.
MUST_USE cJSON *problem_summary_json(const struct problem *problem);
// For a problem's page, the summary and: statement (Markdown), signature, starter, hints (strings),
// constraints (strings), accuracy (strings), ranked (labels), sizes ({name, min, max, ranked}),
// arguments ({name, type, role, shape, zeroed, about}) and examples ({scalars, inputs, outputs}:
// the first an object of numbers, the others lists of {name, shape, values}).
MUST_USE cJSON *problem_detail_json(const struct problem *problem);
