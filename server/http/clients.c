#include "server/http/clients.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct client_use *)a)->name, ((const struct client_use *)b)->name);
}

static struct client_use *find(const struct clients *clients, const char *name)
{
    struct client_use **found =
        tfind(&(struct client_use){.name = (char *)name}, &clients->tree, by_name);
    return found ? *found : NULL;
}

struct client_use *clients_take(struct clients *clients, const char *name)
{
    struct client_use *use = find(clients, name);
    if (!use) {
        use = memory_new(1, sizeof *use);
        use->name = string_copy(name);
        BUG_UNLESS(tsearch(use, &clients->tree, by_name));
    }
    use->count++;
    return use;
}

void clients_give_back(struct clients *clients, struct client_use *use)
{
    if (use && --use->count == 0) {
        tdelete(use, &clients->tree, by_name);
        free(use->name);
        free(use);
    }
}

size_t clients_count(const struct clients *clients, const char *name)
{
    const struct client_use *use = find(clients, name);
    return use ? use->count : 0;
}
