// Argon2id on a thread of its own, one hash at a time: the event loop never waits for it, and a
// crowd signing in costs the memory of one.
#pragma once

#include "base/error.h"
#include "db/users.h"

#define HASHER_MAX_TASKS 512

struct hasher;

struct hash_task {
    char *password; // to check against `hash`, or NULL
    char hash[PASSWORD_HASH_BYTES];
    char *new_password; // to hash into `new_hash` unless the check fails, or NULL
    void (*on_done)(void *context);
    void *context;

    bool matches;
    char new_hash[PASSWORD_HASH_BYTES]; // empty if there was no memory for it
    struct hash_task *next;
};

MUST_USE bool hasher_start(struct hasher **hasher, struct error *err);
// Tasks that are still waiting are dropped.
void hasher_stop(struct hasher **hasher);
// The task is the hasher's until its on_done. Fails with ERROR_TOO_MANY.
MUST_USE bool hasher_add(struct hasher *hasher, struct hash_task *task, struct error *err);
// When this is readable, hasher_collect calls on_done for the finished tasks.
int hasher_fd(const struct hasher *hasher);
void hasher_collect(struct hasher *hasher);
