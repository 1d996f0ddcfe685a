#include "server/accounts/hasher.h"

#include <sodium.h>
#include <string.h>

// A stored hash names its own costs, so these may be raised at any time.
#define ARGON2_PASSES 2
#define ARGON2_BYTES (19 * MIB)

_Static_assert(PASSWORD_HASH_BYTES == crypto_pwhash_argon2id_STRBYTES, "a hash fits its field");

static void perform(struct pool_task *pool_task)
{
    struct hash_task *task = (struct hash_task *)pool_task;
    task->matches = !task->password || crypto_pwhash_argon2id_str_verify(
                                           task->hash, task->password, strlen(task->password)) == 0;
    if (task->matches && task->new_password &&
        crypto_pwhash_argon2id_str(task->new_hash, task->new_password, strlen(task->new_password),
                                   ARGON2_PASSES, ARGON2_BYTES) != 0) {
        task->new_hash[0] = '\0';
    }
}

static void resume(struct pool_task *task)
{
    http_resume(((struct hash_task *)task)->exchange);
}

bool hasher_add(struct pool *hasher, struct hash_task *task, struct error *err)
{
    if (pool_task_count(hasher) >= HASHER_MAX_TASKS) {
        return error_set(err, ERROR_TOO_MANY, "too many people are signing in at once: try again");
    }
    task->task = (struct pool_task){.perform = perform, .on_done = resume};
    pool_add(hasher, &task->task);
    return true;
}
