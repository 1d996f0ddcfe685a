// Waits for a file, or one of its headers, to be saved, whether the editor writes it in place or
// renames another over it.
#pragma once

#include <stddef.h>

#include "base/error.h"

struct watch {
    int fd;
    // Each path as given, and what it links to: an editor may replace either.
    struct watched_place {
        int folder;
        char *name;
    } *places;
    size_t count;
};

// The watch must be closed even after a failure.
MUST_USE bool watch_open(const char *path, struct watch *watch, struct error *err);
// Watches another too, unless it does already.
MUST_USE bool watch_add(struct watch *watch, const char *path, struct error *err);
// Returns once a file has been saved since the last call, and has then been left alone briefly.
MUST_USE bool watch_wait(struct watch *watch, struct error *err);
void watch_close(struct watch *watch);
