// Joins a source and its local headers into one file, which is what a judge takes and a site keeps.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/words.h"

struct origin {
    int file; // its index among the paths
    int line;
};

struct joined_source {
    struct buffer text;
    // These are empty where the source includes no local header. `text` is then as it was given.
    struct words paths;    // the source's, and then its headers'
    struct buffer origins; // a struct origin for each line
};

// `text` holds the source that was read from `path`. `folders` ends with NULL, and is as nvcc's -I.
//
// The source may be a stranger's, and the result may be sent to a site. So only headers and sources
// within its own folder and `folders` are read, and any other that it includes becomes an #error.
// Fails where a header cannot be read, or the whole passes SOURCE_MAX_BYTES.
MUST_USE bool headers_join(const char *path, const char *const *folders,
                           struct joined_source *source, struct error *err);

void joined_source_free(struct joined_source *source);
#define AUTO_JOINED_SOURCE CLEANUP(joined_source_free)
