// A batch's results, one line of JSON each, in the order in which they came. A batch that finds the
// file goes on from there.
#pragma once

#include "cli/manifest.h"
#include "protocol/result.h"

typedef void results_found(void *context, const struct manifest_entry *entry,
                           const struct result *result);

// Opens or makes the file, and locks it. `found` hears of each result in it, once that is known to
// be for this manifest. A last line that was cut short is removed.
MUST_USE bool results_file_open(const char *path, const struct manifest *manifest,
                                results_found *found, void *context, int *fd, struct error *err);
MUST_USE bool results_file_add(int fd, const cJSON *record, struct error *err);

// The result, with the entry's `line`, `file` and `id`.
MUST_USE cJSON *results_record(const struct manifest_entry *entry, const struct result *result);
