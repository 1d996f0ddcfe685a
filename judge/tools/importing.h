// A report is the work of a box that ran submitted code, so it is opened only in another.
#pragma once

#include "judge/explain/profile/summary.h"
#include "judge/tools/locate.h"

// Has the profiler print the report's pages, side by side and with no GPU. One that it cannot print
// is left empty or cut short.
MUST_USE bool importing_print_pages(const struct tool *profiler, const struct buffer *report,
                                    int cancel_fd, struct buffer pages[PAGE_COUNT],
                                    struct error *err);
