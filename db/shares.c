#include "db/shares.h"

#include "db/query.h"

bool share_insert(struct db *db, const struct share *share, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO shares VALUES (?, ?, ?, ?, ?)", TEXT(share->code),
                         INTEGER(share->user_id), INTEGER(share->created_ms), TEXT(share->options),
                         TEXT(share->source)),
                     err);
}

bool share_read(struct db *db, const char *code, cJSON *into, struct error *err)
{
    return query_members(db,
                         SQL("SELECT code, name AS user, shares.created_ms, source,"
                             " options AS \"options:json\""
                             " FROM shares JOIN users ON id = user_id WHERE code = ?"
                             " AND role <> 'deleted'",
                             TEXT(code)),
                         into, err) &&
           (json_member(into, "code") ||
            error_set(err, ERROR_NOT_FOUND, "no program is shared under that link"));
}

bool share_read_next(struct db *db, int64_t user_id, int64_t *cursor, cJSON *into,
                     struct error *err)
{
    return query_integer(db,
                         SQL("SELECT min(rowid) FROM shares WHERE user_id = ? AND rowid > ?",
                             INTEGER(user_id), INTEGER(*cursor)),
                         cursor, err) &&
           query_members(
               db,
               SQL("SELECT source, options AS \"options:json\" FROM shares WHERE rowid = ?",
                   INTEGER(*cursor)),
               into, err);
}
