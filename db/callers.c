#include "db/callers.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/query.h"

#define SLOTS 4096
// After this token_use is asked again, which notes that the token is in use.
#define REMEMBERED_MS 60000

struct caller {
    char hash[72];
    int64_t era;
    int64_t found_ms;
    struct token token;
    struct user user;
};

struct callers {
    int64_t era;
    struct caller slots[SLOTS];
};

static void on_row_change(void *callers, int action, const char *database, const char *table,
                          sqlite3_int64 row)
{
    (void)database;
    (void)row;
    if (action != SQLITE_INSERT && (strcmp(table, "users") == 0 || strcmp(table, "tokens") == 0)) {
        ((struct callers *)callers)->era++;
    }
}

static bool holds(const struct caller *caller, int64_t era, int64_t now_ms)
{
    return caller->era == era && now_ms >= caller->found_ms &&
           now_ms - caller->found_ms < REMEMBERED_MS &&
           (!caller->token.expires_ms || now_ms < caller->token.expires_ms);
}

bool caller_find(struct db *db, enum token_kind kind, const char *hash, int64_t now_ms,
                 struct token *token, struct user *user, struct error *err)
{
    if (!db->callers) {
        db->callers = memory_new(1, sizeof *db->callers);
        sqlite3_update_hook(db->connection, on_row_change, db->callers);
    }
    struct caller *caller = &db->callers->slots[text_hash(hash) % SLOTS];
    if (holds(caller, db->callers->era, now_ms) && caller->token.kind == kind &&
        strcmp(caller->hash, hash) == 0) {
        *token = caller->token;
        *user = caller->user;
        return true;
    }
    *user = (struct user){0};
    if (!token_use(db, kind, hash, now_ms, token, err) ||
        (token->id && !user_by_id(db, token->user_id, user, err))) {
        return false;
    }
    if (user->id) {
        *caller = (struct caller){"", db->callers->era, now_ms, *token, *user};
        snprintf(caller->hash, sizeof caller->hash, "%s", hash);
    }
    return true;
}
