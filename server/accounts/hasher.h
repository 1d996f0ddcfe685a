// Argon2id on a pool of one thread: the event loop never waits for it, and a crowd signing in costs
// the memory of one.
#pragma once

#include "db/users.h"
#include "server/http/http.h"
#include "server/http/pool.h"

#define HASHER_THREADS 1
#define HASHER_MAX_TASKS 512

struct hash_task {
    struct pool_task task;
    struct http_exchange *exchange; // is resumed when the task is done
    char *password;                 // to check against `hash`, or NULL
    char hash[PASSWORD_HASH_BYTES];
    char *new_password; // to hash into `new_hash` unless the check fails, or NULL

    bool matches;
    char new_hash[PASSWORD_HASH_BYTES]; // empty if there was no memory for it
};

// The task is the hasher's until then. Fails with ERROR_TOO_MANY.
MUST_USE bool hasher_add(struct pool *hasher, struct hash_task *task, struct error *err);
