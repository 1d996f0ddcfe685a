// What a batch judges: the lines of a JSON-lines manifest, which docs/guides/batches.md describes.
#pragma once

#include "base/buffer.h"
#include "catalogue/catalogue.h"
#include "protocol/language.h"

#define MANIFEST_MAX_BYTES GIB

struct manifest_entry {
    size_t line;                   // from 1
    const struct problem *problem; // NULL without a catalogue
    enum language language;
    const char *file;   // as written; NULL where there is a `source`
    const char *source; // or NULL
    const cJSON *sizes; // or NULL
    const cJSON *id;    // any value of the caller's, or NULL
    cJSON *json;        // which holds those
};

void manifest_entry_free(struct manifest_entry *entry);
#define AUTO_MANIFEST_ENTRY CLEANUP(manifest_entry_free)

// Only its text is kept, and each line is parsed when it is wanted.
struct manifest {
    const struct catalogue *catalogue; // NULL where a site is to know the problems
    struct buffer text;
    size_t *starts; // of each line, and of what would follow the last
    size_t line_count;
    size_t entry_count; // the lines that are not blank
};

// Takes `text`, and checks every line. Fails with ERROR_INVALID, naming the first bad one.
MUST_USE bool manifest_parse(struct buffer *text, const struct catalogue *catalogue,
                             struct manifest *manifest, struct error *err);
void manifest_free(struct manifest *manifest);
#define AUTO_MANIFEST CLEANUP(manifest_free)

// False for a blank line, and for one that the manifest lacks.
MUST_USE bool manifest_read(const struct manifest *manifest, size_t line,
                            struct manifest_entry *entry);
