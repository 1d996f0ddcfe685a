#include "db/contacts.h"

#include "base/text.h"
#include "db/query.h"

#define CONTACT "full_name, email, iif(email IS NULL, NULL, confirmed) AS \"email_confirmed:bool\""

bool full_name_is_valid(const char *name)
{
    size_t bytes = strlen(name);
    char printable[TEXT_PRINTABLE_GROWTH * FULL_NAME_MAX_BYTES];
    return bytes <= FULL_NAME_MAX_BYTES && !strpbrk(name, "\n\t") &&
           text_printable(name, bytes, printable) == bytes && memcmp(printable, name, bytes) == 0;
}

bool contact_read(struct db *db, int64_t user_id, cJSON *into, struct error *err)
{
    return query_members(
        db, SQL("SELECT " CONTACT " FROM contacts WHERE user_id = ?", INTEGER(user_id)), into, err);
}

bool contact_set_name(struct db *db, int64_t user_id, const char *full_name, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO contacts VALUES (?, nullif(?, ''), NULL, 0)"
                         " ON CONFLICT DO UPDATE SET full_name = excluded.full_name",
                         INTEGER(user_id), TEXT(full_name)),
                     err);
}

bool contact_set_email(struct db *db, int64_t user_id, const char *email, bool confirmed,
                       struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM links WHERE user_id = ?1 AND NOT EXISTS"
                         " (SELECT 1 FROM contacts WHERE user_id = ?1 AND email = ?2)",
                         INTEGER(user_id), TEXT(email)),
                     err) &&
           query_run(db,
                     SQL("INSERT INTO contacts VALUES (?1, NULL, nullif(?2, ''), ?3)"
                         " ON CONFLICT DO UPDATE SET email = excluded.email,"
                         " confirmed = ?3 OR (confirmed AND email IS ?2)",
                         INTEGER(user_id), TEXT(email), INTEGER(confirmed)),
                     err);
}

bool contact_confirm(struct db *db, int64_t user_id, struct error *err)
{
    return query_run(
        db, SQL("UPDATE contacts SET confirmed = 1 WHERE user_id = ?", INTEGER(user_id)), err);
}

bool contact_take_from_link(struct db *db, int64_t user_id, const char *link_hash,
                            struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO contacts SELECT ?, NULL, email, 1 FROM links WHERE hash = ? "
                         "AND email IS NOT NULL",
                         INTEGER(user_id), TEXT(link_hash)),
                     err);
}

bool contact_find(struct db *db, const char *email, int64_t *user_id, struct error *err)
{
    return query_integer(db,
                         SQL("SELECT id FROM contacts JOIN users ON id = user_id WHERE email = ? "
                             "AND confirmed AND NOT disabled ORDER BY id",
                             TEXT(email)),
                         user_id, err);
}

bool contacts_list_resettable(struct db *db, const char *email, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT id, name, email FROM contacts JOIN users ON id = user_id"
                          " WHERE email = ? AND confirmed AND NOT disabled"
                          " AND id NOT IN (SELECT user_id FROM identities) ORDER BY id LIMIT 5",
                          TEXT(email)),
                      into, "accounts", err);
}

bool contacts_list_members(struct db *db, int64_t entrant_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT name, " CONTACT " FROM members JOIN contacts USING (user_id)"
                          " JOIN users ON id = user_id WHERE entrant_id = ? ORDER BY name",
                          INTEGER(entrant_id)),
                      into, "contacts", err);
}
