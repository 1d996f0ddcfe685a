#include "judge/explain/advice.h"

#include <math.h>

static void remove_piece(struct adviser *adviser, size_t index)
{
    struct advice_list *list = &adviser->list;
    record_free(&advice_type, &list->items[index]);
    for (list->count--; index < list->count; index++) {
        list->items[index] = list->items[index + 1];
        adviser->gains[index] = adviser->gains[index + 1];
    }
}

// The piece that a new one would push out, or the count where there is room.
static size_t find_rival(const struct adviser *adviser, enum advice_kind kind, int64_t line)
{
    const struct advice_list *list = &adviser->list;
    for (size_t i = 0; adviser->one_for_a_line && i < list->count; i++) {
        if (list->items[i].kind == kind && list->items[i].line == line) {
            return i;
        }
    }
    return list->count == ADVICE_MOST ? ADVICE_MOST - 1 : list->count;
}

void advise(struct adviser *adviser, double gain, enum advice_kind kind, int64_t line,
            const char *format, ...)
{
    struct advice_list *list = &adviser->list;
    size_t rival = find_rival(adviser, kind, line);
    if (rival < list->count) {
        if (!(gain > adviser->gains[rival])) {
            return;
        }
        remove_piece(adviser, rival);
    }
    const struct advice *last = ITEMS_ADD(list);
    size_t place = (size_t)(last - list->items);
    for (; place && gain > adviser->gains[place - 1]; place--) {
        list->items[place] = list->items[place - 1];
        adviser->gains[place] = adviser->gains[place - 1];
    }
    va_list arguments;
    va_start(arguments, format);
    list->items[place] = (struct advice){kind, line, string_vformat(format, arguments)};
    va_end(arguments);
    adviser->gains[place] = gain;
}

static double to_tenths(double value)
{
    return round(10 * value) / 10;
}

void advise_on_coalescing(struct adviser *adviser, double gain, enum advice_kind kind, int64_t line,
                          double excess)
{
    bool loads = kind == ADVICE_UNCOALESCED_LOADS;
    bool stores = kind == ADVICE_UNCOALESCED_STORES;
    advise(
        adviser, gain, kind, line,
        "The %s on line %d are not coalesced, and move %g times the sectors of global memory that "
        "they use: have neighbouring threads %s neighbouring addresses, by way of a tile in shared "
        "memory if need be.",
        loads    ? "loads"
        : stores ? "stores"
                 : "accesses",
        (int)line, to_tenths(excess),
        loads    ? "read"
        : stores ? "write"
                 : "use");
}

void advise_on_bank_conflicts(struct adviser *adviser, double gain, int64_t line, double excess)
{
    advise(adviser, gain, ADVICE_BANK_CONFLICTS, line,
           "Bank conflicts make line %d take %g times the passes through shared memory that it "
           "needs: have neighbouring threads use neighbouring words, or pad the array's rows.",
           (int)line, to_tenths(excess));
}

bool grid_is_small(double blocks, double multiprocessors)
{
    return blocks <= multiprocessors / 2;
}

void advise_on_small_grid(struct adviser *adviser, double gain, enum advice_kind kind, int64_t line,
                          const char *kernel, double blocks, double multiprocessors, double time_us)
{
    advise(adviser, gain, kind, line,
           "The kernel %s has %.0f block%s for %.0f multiprocessors, so %.0f%% of the GPU stands "
           "idle for %.0f µs: divide the work among at least %.0f blocks.",
           kernel, blocks, blocks == 1 ? "" : "s", multiprocessors,
           floor(100 * (1 - blocks / multiprocessors)), time_us, multiprocessors);
}
