// Holds a problem's reference against answers that were worked out without it: those of the
// examples, and those that the package has saved from PyTorch or NumPy.
#pragma once

#include "judge/slots/judging.h"

// The reference's answer to an example whose own is missing or differs.
struct offered_answer {
    int64_t example; // its place in "examples"
    const char *case_name;
    cJSON *outputs; // as problem.json writes them
};

struct saved_case_check {
    const char *name;
    const char *case_name; // NULL where it could not be read
    double tolerance_used;
    bool has_tolerance_used;
    bool passed;
};

struct known_answers {
    struct {
        struct offered_answer *items;
        size_t count;
    } offered;
    struct {
        struct saved_case_check *items;
        size_t count;
    } saved;
    bool blocks_judging; // a wrong example is one of the cases, so every job would fail on it
};

// Takes a job whose referee has the reference, in its turn. Adds a finding for each difference.
MUST_USE bool known_answers_check(struct judging *judging, struct known_answers *known,
                                  struct text_list *findings, struct error *err);
