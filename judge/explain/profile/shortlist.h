// The heaviest few of many things, each known by a number.
#pragma once

#include <stddef.h>

#define SHORTLIST_MAX 12

struct shortlist {
    size_t most;
    size_t count;
    struct {
        double weight;
        size_t index;
    } entries[SHORTLIST_MAX + 1]; // the heaviest first, and equals in the order offered
};

static inline void shortlist_offer(struct shortlist *list, double weight, size_t index)
{
    size_t place = list->count;
    for (; place && list->entries[place - 1].weight < weight; place--) {
        list->entries[place] = list->entries[place - 1];
    }
    list->entries[place].weight = weight;
    list->entries[place].index = index;
    list->count += list->count < list->most;
}
