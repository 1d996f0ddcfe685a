#include "db/settings.h"

#include "db/query.h"

bool settings_get_invite_only(struct db *db, bool *invite_only, struct error *err)
{
    return query_exists(db,
                        SQL("SELECT 1 FROM settings WHERE name = 'sign_up' AND value = 'invite'"),
                        invite_only, err);
}

bool settings_set_invite_only(struct db *db, bool invite_only, struct error *err)
{
    return query_run(
        db,
        SQL("REPLACE INTO settings VALUES ('sign_up', ?)", TEXT(invite_only ? "invite" : "open")),
        err);
}

bool settings_set_device(struct db *db, const char *device, const char *toolchain,
                         struct error *err)
{
    return query_run(
        db,
        SQL("INSERT INTO settings VALUES ('device', ?), ('toolchain', ?)"
            " ON CONFLICT DO UPDATE SET value = excluded.value WHERE value <> excluded.value",
            TEXT(device), TEXT(toolchain)),
        err);
}

bool settings_set_drained(struct db *db, const char *judge, bool drained, struct error *err)
{
    return query_run(db,
                     drained ? SQL("INSERT OR IGNORE INTO drains VALUES (?)", TEXT(judge))
                             : SQL("DELETE FROM drains WHERE judge = ?", TEXT(judge)),
                     err);
}

bool settings_get_drained(struct db *db, cJSON **names, struct error *err)
{
    return query_row(db, SQL("SELECT json_group_object(judge, 1) AS \":json\" FROM drains"), names,
                     err);
}

bool settings_clear_problems(struct db *db, struct error *err)
{
    return query_run(db, SQL("DELETE FROM problems"), err);
}

bool settings_add_problem(struct db *db, const char *slug, const char *version, const char *title,
                          bool bundled, struct error *err)
{
    return query_run(
               db,
               SQL("INSERT INTO problems VALUES (?, ?, ?)", TEXT(slug), TEXT(version), TEXT(title)),
               err) &&
           (!bundled ||
            query_run(db, SQL("REPLACE INTO open_problems VALUES (?)", TEXT(slug)), err));
}
