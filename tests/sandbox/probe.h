// What the two files of test-probe share. An action returns its errno, or 0 if it worked.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

static inline int outcome(bool worked)
{
    return worked ? 0 : errno;
}

static inline long number(const char *text)
{
    return strtol(text, NULL, 10);
}

// These two try many ways, and print the name of each that worked.
int try_meddle(const char *pid);
int try_spoil(const char *path);

int try_segment(const char *id);
int try_parent_pipe(const char *fd);
int try_name_thread(const char *name);
