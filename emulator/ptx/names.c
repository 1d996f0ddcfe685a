#include "emulator/ptx/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct name_entry {
    struct slice name;
    uint32_t scope;
    uint32_t value;
};

// The entry that holds the name, or the empty one where it belongs.
static struct name_entry *entry_of(const struct names *names, uint32_t scope, struct slice name)
{
    uint64_t hash = scope;
    for (uint32_t i = 0; i < name.bytes; i++) {
        hash = (hash * 0x9E3779B1 + (unsigned char)name.start[i]) * 0x9E3779B97F4A7C15;
    }
    for (hash >>= 32;; hash++) {
        struct name_entry *entry = &names->entries[hash & (names->capacity - 1)];
        if (!entry->name.start || (entry->scope == scope && entry->name.bytes == name.bytes &&
                                   memcmp(entry->name.start, name.start, name.bytes) == 0)) {
            return entry;
        }
    }
}

static void grow(struct names *names)
{
    struct names old = *names;
    names->capacity = old.capacity ? 2 * old.capacity : 64;
    names->entries = memory_new(names->capacity, sizeof *names->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].name.start) {
            *entry_of(names, old.entries[i].scope, old.entries[i].name) = old.entries[i];
        }
    }
    free(old.entries);
}

void names_set(struct names *names, uint32_t scope, struct slice name, uint32_t value)
{
    if (2 * names->count >= names->capacity) {
        grow(names);
    }
    struct name_entry *entry = entry_of(names, scope, name);
    names->count += !entry->name.start;
    *entry = (struct name_entry){name, scope, value};
}

bool names_get(const struct names *names, uint32_t scope, struct slice name, uint32_t *value)
{
    const struct name_entry *entry = names->count ? entry_of(names, scope, name) : NULL;
    if (!entry || !entry->name.start) {
        return false;
    }
    *value = entry->value;
    return true;
}

void names_free(struct names *names)
{
    free(names->entries);
    *names = (struct names){0};
}
