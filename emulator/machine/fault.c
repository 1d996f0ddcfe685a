// Words a launch's report. The first fault and the first note stand.
#include <stdarg.h>
#include <stdio.h>

#include "emulator/machine/machine.h"

// A function from a header that was not inlined has no line of its own: its caller's stands.
static int line_of(const struct warp *warp, const struct instruction *in, unsigned lane)
{
    const struct program *program = warp->grid->program;
    int line = program->origins.items[in - program->code.items].line;
    for (size_t i = warp->stacks ? warp->stacks[lane].calls.count : 0; !line && i > 0; i--) {
        line = program->origins.items[warp->stacks[lane].calls.items[i - 1].pc].line;
    }
    return line;
}

static void compose(char *message, size_t capacity, const struct warp *warp, int line,
                    unsigned lane, const char *text)
{
    uint32_t thread[3];
    thread_index(warp, lane, thread);
    const uint32_t *block = warp->block->index;
    struct slice kernel = name_unmangled(warp->grid->launch->kernel->name);
    char place[32] = "";
    if (line) {
        snprintf(place, sizeof place, " at line %d", line);
    }
    snprintf(message, capacity, "In kernel %.*s%s, thread (%u, %u, %u) of block (%u, %u, %u) %s.",
             SLICE_ARGUMENTS(kernel), place, thread[0], thread[1], thread[2], block[0], block[1],
             block[2], text);
}

void warp_fault(struct warp *warp, const struct instruction *in, unsigned lane,
                enum emulator_fault fault, const char *format, ...)
{
    struct worker *worker = warp->block->worker;
    if (!atomic_exchange(&worker->grid->faulted, true)) {
        struct emulator_report *report = worker->grid->report;
        char text[sizeof report->message];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        report->fault = fault;
        report->line = line_of(warp, in, lane);
        compose(report->message, sizeof report->message, warp, report->line, lane, text);
    }
    _longjmp(worker->escape, 1);
}

void warp_note(struct warp *warp, const struct instruction *in, unsigned lane, const char *text)
{
    struct grid *grid = warp->block->worker->grid;
    if (!atomic_exchange(&grid->noted, true)) {
        compose(grid->report->note, sizeof grid->report->note, warp, line_of(warp, in, lane), lane,
                text);
    }
}

void grid_refuse(struct grid *grid, const char *reason)
{
    if (!atomic_exchange(&grid->faulted, true)) {
        struct slice kernel = name_unmangled(grid->launch->kernel->name);
        grid->report->fault = EMULATOR_UNSUPPORTED;
        snprintf(grid->report->message, sizeof grid->report->message, "Kernel %.*s cannot run: %s.",
                 SLICE_ARGUMENTS(kernel), reason);
    }
}
