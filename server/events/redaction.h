// Blacks a candidate's name and address out of what they wrote, for a blind review. Each hidden
// character becomes one of the same length in UTF-16, so that the places of edits still hold.
//
// A word of the name is found in any case. In code, one of under five letters is hidden only in
// comments and strings, since Max or Min may well be a function.
#pragma once

#include "base/json.h"
#include "protocol/language.h"

struct redaction;

// `email` may be empty.
MUST_USE struct redaction *redaction_new(const char *name, const char *email);
void redaction_free(struct redaction **redaction);
#define AUTO_REDACTION CLEANUP(redaction_free)

// Of a string, or of nothing where it is NULL.
void redact_code(const struct redaction *redaction, enum language language, cJSON *source);
// Of the members, at any depth, that hold what a compiler, a program or a reviewer said.
void redact_messages(const struct redaction *redaction, cJSON *json);
// Of a Recording. A character is hidden from when it is typed, if it is ever part of the name. One
// that would take too long to follow is cut short, and marked as truncated.
void redact_recording(const struct redaction *redaction, cJSON *recording);
