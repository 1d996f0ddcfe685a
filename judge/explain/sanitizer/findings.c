// compute-sanitizer's findings, in words and as data.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "judge/explain/sanitizer/log.h"

// Further than this, the nearest allocation is likely not the one that was meant.
#define NEAR_BYTES (64 * MIB)

static void name_index(struct buffer *text, const char *what, const long index[3])
{
    if (index[2]) {
        buffer_printf(text, "%s (%ld, %ld, %ld)", what, index[0], index[1], index[2]);
    } else if (index[1]) {
        buffer_printf(text, "%s (%ld, %ld)", what, index[0], index[1]);
    } else {
        buffer_printf(text, "%s %ld", what, index[0]);
    }
}

static void open_sentence(struct buffer *text, const struct party *party, const long block[3])
{
    if (party->line) {
        buffer_printf(text, "On line %d, ", party->line);
    }
    if (party->has_thread) {
        name_index(text, party->line ? "thread" : "Thread", party->thread);
        name_index(text, " of block", block);
    } else {
        buffer_puts(text, party->line ? "a thread" : "A thread");
    }
}

static void name_place(struct buffer *text, const struct finding *finding,
                       const struct named_array *arrays)
{
    int64_t offset = (int64_t)(finding->address - finding->nearest_address);
    bool near = finding->nearest_address && offset > -(int64_t)NEAR_BYTES &&
                offset < (int64_t)(finding->nearest_bytes % (1024 * GIB) + NEAR_BYTES);
    while (arrays->name && arrays->address != finding->nearest_address) {
        arrays++;
    }
    if (strcmp(finding->space, "global") != 0) {
        buffer_printf(text, "%s %s memory",
                      finding->kind == FINDING_MISALIGNED ? "of" : "outside its", finding->space);
    } else if (near && arrays->name) {
        int64_t size = (int64_t)arrays->element_bytes;
        buffer_printf(text, "at %s[%" PRId64 "], where %s has %" PRIu64 " element%s", arrays->name,
                      (offset - (offset < 0 ? size - 1 : 0)) / size, arrays->name, arrays->elements,
                      arrays->elements == 1 ? "" : "s");
    } else if (near) {
        buffer_printf(text, "at byte %" PRId64 " of an allocation of %" PRIu64, offset,
                      finding->nearest_bytes);
    } else {
        buffer_printf(text, "at 0x%" PRIx64 ", far from any array", finding->address);
    }
}

static void describe_access(struct buffer *text, const struct finding *finding,
                            const struct named_array *arrays)
{
    buffer_printf(text, " %s %ld byte%s ", finding->first.writes ? "writes" : "reads",
                  finding->bytes, finding->bytes == 1 ? "" : "s");
    name_place(text, finding, arrays);
    if (finding->kind == FINDING_MISALIGNED) {
        buffer_printf(text,
                      ", at an address that is no multiple of %ld: use narrower accesses where the "
                      "index is not aligned.",
                      finding->bytes);
    } else {
        buffer_puts(text, ": compare the index with the size first, and check the size itself.");
    }
}

static void describe_race(struct buffer *text, const struct finding *race)
{
    buffer_puts(text, " writes shared memory that ");
    if (race->second.has_thread) {
        name_index(text, "thread", race->second.thread);
    } else {
        buffer_puts(text, "another");
    }
    buffer_puts(text, race->second.writes ? " also writes" : " reads");
    if (race->second.line) {
        buffer_printf(text, " on line %d", race->second.line);
    }
    buffer_printf(text, ", with no barrier between: %sseparate the two with %s.",
                  race->second.writes ? "give each its own place, use an atomic, or " : "",
                  race->warning ? "__syncwarp()" : "__syncthreads()");
}

struct result_finding finding_describe(const struct finding *finding,
                                       const struct named_array *arrays)
{
    static const enum advice_kind kinds[] = {[FINDING_OUT_OF_BOUNDS] = ADVICE_OUT_OF_BOUNDS,
                                             [FINDING_MISALIGNED] = ADVICE_MISALIGNED,
                                             [FINDING_RACE] = ADVICE_RACE,
                                             [FINDING_OTHER] = ADVICE_FAULT};
    AUTO_BUFFER struct buffer text = {0};
    open_sentence(&text, &finding->first, finding->block);
    if (finding->kind == FINDING_RACE) {
        describe_race(&text, finding);
    } else if (finding->kind == FINDING_OTHER) {
        buffer_printf(&text, " is stopped: %s.", finding->heading);
    } else {
        describe_access(&text, finding, arrays);
    }
    struct result_finding shown = {.kind = kinds[finding->kind],
                                   .line = finding->first.line,
                                   .other_line = finding->second.line,
                                   .count = (int64_t)fmin(finding->count, 0x1p53),
                                   .text = buffer_take(&text)};
    if (finding->first.has_thread) {
        SET_DIM3(&shown, thread, finding->first.thread);
        SET_DIM3(&shown, block, finding->block);
    }
    if (finding->second.has_thread) {
        SET_DIM3(&shown, other_thread, finding->second.thread);
    }
    return shown;
}
