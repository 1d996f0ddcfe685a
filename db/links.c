#include "db/links.h"

#include <string.h>

#include "db/query.h"
#include "db/reserve.h"

static const char *const purpose_names[] = {
    [LINK_NONE] = "",
    [LINK_SETUP] = "setup",
    [LINK_INVITE] = "invite",
    [LINK_RESET] = "reset",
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
    if (link->purpose != LINK_INVITE) {
        reserve_release_part(db, FEW_ROWS_BYTES);
    }
    return query_run(db,
                     SQL("DELETE FROM links WHERE purpose = ? AND purpose <> 'invite'"
                         " AND user_id IS nullif(?, 0)",
                         TEXT(purpose), INTEGER(link->user_id)),
                     err) &&
           query_run(db,
                     SQL("INSERT INTO links VALUES (?, ?, nullif(?, 0), ?)", TEXT(hash),
                         TEXT(purpose), INTEGER(link->user_id), INTEGER(link->expires_ms)),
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
    *link = (struct link){LINK_NONE, json_integer(row, "user_id"), json_integer(row, "expires_ms")};
    for (enum link_purpose purpose = 0; purpose < ARRAY_COUNT(purpose_names); purpose++) {
        if (strcmp(purpose_names[purpose], json_string_or(row, "purpose", "")) == 0) {
            link->purpose = purpose;
        }
    }
    return ok;
}

bool link_delete(struct db *db, const char *hash, struct error *err)
{
    return query_run(db, SQL("DELETE FROM links WHERE hash = ?", TEXT(hash)), err);
}
