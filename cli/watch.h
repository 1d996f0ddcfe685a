// Waits for a file to be saved, whether the editor writes it in place or renames another over it.
#pragma once

#include "base/error.h"

struct watch {
    int fd;
    // The path as given, and what it links to: an editor may replace either.
    struct {
        int folder;
        char *name;
    } places[2];
};

// The watch must be closed even after a failure.
MUST_USE bool watch_open(const char *path, struct watch *watch, struct error *err);
// Returns once the file has been saved since the last call, and has then been left alone briefly.
MUST_USE bool watch_wait(struct watch *watch, struct error *err);
void watch_close(struct watch *watch);
