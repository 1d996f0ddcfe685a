// The messages of docs/internals/protocol.md: JSON objects with a `type`.
#pragma once

#include "base/json.h"

// How many jobs a judge may hold at once.
#define JUDGE_MAX_SLOTS 32

MUST_USE cJSON *message_new(const char *type);
bool message_is(const cJSON *message, const char *type);
