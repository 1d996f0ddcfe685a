#include "db/users.h"

#include <stdio.h>
#include <string.h>

#include "db/query.h"

#define ACCOUNTS " FROM users WHERE role NOT IN ('candidate', 'site', 'deleted') AND "

#define MATCHING                                                                                   \
    "(instr(lower(name), lower(?1)) OR EXISTS (SELECT 1 FROM contacts WHERE user_id = id AND "     \
    "instr(lower(coalesce(full_name, '') || ' ' || coalesce(email, '')), lower(?1))))"

static const char *const role_names[ROLE_COUNT] = {
    [ROLE_MEMBER] = "member", [ROLE_REVIEWER] = "reviewer",   [ROLE_ORGANISER] = "organiser",
    [ROLE_ADMIN] = "admin",   [ROLE_CANDIDATE] = "candidate",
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
    *user = (struct user){.id = json_integer(row, "id"),
                          .disabled = json_integer(row, "disabled"),
                          .created_ms = json_integer(row, "created_ms")};
    snprintf(user->name, sizeof user->name, "%s", json_string_or(row, "name", ""));
    snprintf(user->password_hash, sizeof user->password_hash, "%s",
             json_string_or(row, "password_hash", ""));
    return !row || role_parse(json_string_or(row, "role", ""), &user->role) ||
           error_set(err, ERROR_SYSTEM, "the database gives %s an unknown role", user->name);
}

bool user_by_name(struct db *db, const char *name, struct user *user, struct error *err)
{
    return read_user(db, SQL("SELECT *" ACCOUNTS "name = ?", TEXT(name)), user, err);
}

bool user_by_id(struct db *db, int64_t id, struct user *user, struct error *err)
{
    return read_user(
        db, SQL("SELECT * FROM users WHERE id = ? AND id AND role <> 'deleted'", INTEGER(id)), user,
        err);
}

bool users_have_admin(struct db *db, bool *have, struct error *err)
{
    return query_exists(db, SQL("SELECT 1 FROM users WHERE role = 'admin' LIMIT 1"), have, err);
}

cJSON *user_json(const struct user *user)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", user->name);
    cJSON_AddStringToObject(json, "role", role_name(user->role));
    cJSON_AddNumberToObject(json, "created_ms", (double)user->created_ms);
    return json;
}

bool user_update(struct db *db, const struct user *user, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE users SET role = ?, disabled = ? WHERE id = ?",
                         TEXT(role_name(user->role)), INTEGER(user->disabled), INTEGER(user->id)),
                     err);
}

bool user_delete(struct db *db, int64_t id, struct error *err)
{
    return query_run(db, SQL("DELETE FROM users WHERE id = ?", INTEGER(id)), err);
}

bool user_change_password(struct db *db, const struct user *user, int64_t kept_token_id,
                          struct error *err)
{
    const struct query *save = SQL("UPDATE users SET password_hash = ? WHERE id = ?",
                                   TEXT(user->password_hash), INTEGER(user->id));
    const struct query *revoke = SQL("DELETE FROM tokens WHERE user_id = ? AND id <> ?",
                                     INTEGER(user->id), INTEGER(kept_token_id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, save, err) && query_run(db, revoke, err) &&
           query_run(db, SQL("DELETE FROM links WHERE user_id = ?", INTEGER(user->id)), err) &&
           txn_commit(&txn, err);
}

bool users_list(struct db *db, const char *part, bool largest_first, struct page page, cJSON *into,
                struct error *err)
{
    const struct query *total = SQL("SELECT count(*) AS total" ACCOUNTS MATCHING, TEXT(part));
    const struct query *users =
        SQL("SELECT name, role, created_ms, disabled AS \"disabled:bool\", stored_bytes,"
            " quota_mib, limit_factor, full_name, email,"
            " iif(email IS NULL, NULL, confirmed) AS \"email_confirmed:bool\", (SELECT count(*) "
            "FROM submissions WHERE user_id = chosen.id"
            "  AND original_id IS NULL) AS submissions"
            " FROM (SELECT *, iif(?2, (SELECT -stored_bytes FROM quotas WHERE user_id = id), 0) AS "
            "size" ACCOUNTS MATCHING " ORDER BY size, name LIMIT ?3 OFFSET ?4) AS chosen"
            " JOIN quotas ON quotas.user_id = chosen.id"
            " LEFT JOIN contacts ON contacts.user_id = chosen.id ORDER BY size, name",
            TEXT(part), INTEGER(largest_first), INTEGER(page.limit), INTEGER(page.offset));
    return query_members(db, total, into, err) && query_list(db, users, into, "users", err);
}
