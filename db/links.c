#include "db/links.h"

#include <string.h>

#include "db/query.h"
#include "db/reserve.h"

#define KEY "substr(hash, 1, 16)"
#define INVITATIONS " FROM links WHERE purpose = 'invite' AND expires_ms > ?1"

static const char *const purpose_names[] = {
    [LINK_NONE] = "",       [LINK_SETUP] = "setup",     [LINK_INVITE] = "invite",
    [LINK_RESET] = "reset", [LINK_CONFIRM] = "confirm",
};

bool link_insert(struct db *db, const struct link *link, const char *hash, struct error *err)
{
    const char *purpose = purpose_names[link->purpose];
    bool disabled = false;
    if (!query_exists(
            db, SQL("SELECT 1 FROM users WHERE id = ? AND id AND disabled", INTEGER(link->user_id)),
            &disabled, err)) {
        return false;
    }
    if (disabled) {
        return error_set(err, ERROR_CONFLICT, "the account is disabled: enable it first");
    }
    // These are an admin's way in.
    if (link->purpose == LINK_SETUP || link->purpose == LINK_RESET) {
        reserve_release_part(db, FEW_ROWS_BYTES);
    }
    return query_run(db,
                     SQL("DELETE FROM links WHERE purpose = ? AND purpose <> 'invite'"
                         " AND user_id IS nullif(?, 0)",
                         TEXT(purpose), INTEGER(link->user_id)),
                     err) &&
           query_run(db,
                     SQL("INSERT INTO links VALUES (?, ?, nullif(?, 0), ?, ?, nullif(?, ''), ?)",
                         TEXT(hash), TEXT(purpose), INTEGER(link->user_id),
                         INTEGER(link->expires_ms), INTEGER(link->uses), TEXT(link->label),
                         TEXT(link->email)),
                     err);
}

bool link_find(struct db *db, const char *hash, int64_t now_ms, struct link *link,
               struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(
        db,
        SQL("SELECT * FROM links WHERE hash = ? AND expires_ms > ?", TEXT(hash), INTEGER(now_ms)),
        &row, err);
    *link = (struct link){.user_id = json_integer(row, "user_id"),
                          .expires_ms = json_integer(row, "expires_ms"),
                          .uses = json_integer(row, "uses_left")};
    for (enum link_purpose purpose = 0; purpose < ARRAY_COUNT(purpose_names); purpose++) {
        if (strcmp(purpose_names[purpose], json_string_or(row, "purpose", "")) == 0) {
            link->purpose = purpose;
        }
    }
    return ok;
}

bool link_use(struct db *db, const char *hash, struct error *err)
{
    return query_run(
        db, SQL("UPDATE links SET uses_left = uses_left - 1 WHERE hash = ?", TEXT(hash)), err);
}

bool links_end_setup(struct db *db, struct error *err)
{
    return query_run(db, SQL("DELETE FROM links WHERE purpose = 'setup'"), err);
}

bool invitations_list(struct db *db, int64_t now_ms, struct page page, cJSON *into,
                      struct error *err)
{
    return query_members(db, SQL("SELECT count(*) AS total" INVITATIONS, INTEGER(now_ms)), into,
                         err) &&
           query_list(db,
                      SQL("SELECT " KEY " AS key, label, email, uses_left, expires_ms" INVITATIONS
                          " ORDER BY rowid DESC LIMIT ?2 OFFSET ?3",
                          INTEGER(now_ms), INTEGER(page.limit), INTEGER(page.offset)),
                      into, "invitations", err);
}

bool invitation_delete(struct db *db, const char *key, struct error *err)
{
    return query_run(
        db, SQL("DELETE FROM links WHERE purpose = 'invite' AND " KEY " = ?", TEXT(key)), err);
}
