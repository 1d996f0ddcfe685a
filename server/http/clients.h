// Counts how much of something each client holds. A client is any name, such as an address.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct client_use {
    char *name;
    size_t count;
    int64_t last_round; // for server/site/readers.c
};

// Starts zeroed, and needs no freeing once all has been given back.
struct clients {
    void *tree;
};

// Adds one to the client's count. The result lives until that is back at 0.
struct client_use *clients_take(struct clients *clients, const char *name);
// Takes NULL too.
void clients_give_back(struct clients *clients, struct client_use *use);
size_t clients_count(const struct clients *clients, const char *name);
