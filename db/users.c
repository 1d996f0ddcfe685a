#include "db/users.h"

#include <stdio.h>
#include <string.h>

#include "db/query.h"

static const char *const role_names[ROLE_COUNT] = {
    [ROLE_MEMBER] = "member",
    [ROLE_ADMIN] = "admin",
};

const char *role_name(enum role role)
{
    return role_names[role];
}

bool role_parse(const char *name, enum role *role)
{
    for (enum role known = 0; known < ROLE_COUNT; known++) {
        if (strcmp(name, role_names[known]) == 0) {
            *role = known;
            return true;
        }
    }
    return false;
}

bool user_insert(struct db *db, struct user *user, struct error *err)
{
    return query_integer(db,
                         SQL("INSERT INTO users (name, password_hash, role, created_ms)"
                             " VALUES (?, ?, ?, ?) RETURNING id",
                             TEXT(user->name), TEXT(user->password_hash),
                             TEXT(role_name(user->role)), INTEGER(user->created_ms)),
                         &user->id, err);
}

static bool read_user(struct db *db, const struct query *query, struct user *user,
                      struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db, query, &row, err)) {
        return false;
    }
    *user = (struct user){.id = row_integer(row, "id"),
                          .disabled = row_integer(row, "disabled"),
                          .created_ms = row_integer(row, "created_ms")};
    snprintf(user->name, sizeof user->name, "%s", json_string_or(row, "name", ""));
    snprintf(user->password_hash, sizeof user->password_hash, "%s",
             json_string_or(row, "password_hash", ""));
    return !row || role_parse(json_string_or(row, "role", ""), &user->role) ||
           error_set(err, ERROR_SYSTEM, "the database gives %s an unknown role", user->name);
}

bool user_by_name(struct db *db, const char *name, struct user *user, struct error *err)
{
    return read_user(db, SQL("SELECT * FROM users WHERE name = ?", TEXT(name)), user, err);
}

bool user_by_id(struct db *db, int64_t id, struct user *user, struct error *err)
{
    return read_user(db, SQL("SELECT * FROM users WHERE id = ?", INTEGER(id)), user, err);
}

bool users_have_admin(struct db *db, bool *have, struct error *err)
{
    int64_t found = 0;
    bool ok =
        query_integer(db, SQL("SELECT 1 FROM users WHERE role = 'admin' LIMIT 1"), &found, err);
    *have = found;
    return ok;
}

cJSON *user_json(const struct user *user)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", user->name);
    cJSON_AddStringToObject(json, "role", role_name(user->role));
    cJSON_AddNumberToObject(json, "created_ms", (double)user->created_ms);
    return json;
}
