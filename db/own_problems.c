#include "db/own_problems.h"

#include <stdio.h>

#include "base/memory.h"
#include "db/query.h"
#include "db/reserve.h"

#define WITH_DRAFT                                                                                 \
    " FROM own_problems AS own JOIN packages AS drafted"                                           \
    " ON drafted.slug = own.slug AND drafted.digest = draft"                                       \
    " LEFT JOIN last_revisions AS last ON last.slug = own.slug "
#define SUMMARY                                                                                    \
    "SELECT own.slug, title, draft AS digest, number AS revision, edited_ms,"                      \
    " (SELECT name FROM users WHERE id = edited_by) AS edited_by,"                                 \
    " in_folder AS \"in_folder:bool\", withdrawn AS \"withdrawn:bool\","                           \
    " withdrawn OR draft IS NOT last.digest AS \"unpublished:bool\","                              \
    " own.slug NOT IN open_problems AS \"private:bool\","                                          \
    " (SELECT json_group_array(name) FROM (SELECT name FROM authors JOIN users ON id = user_id"    \
    "  WHERE slug = own.slug ORDER BY name)) AS \"authors:json\"" WITH_DRAFT
#define IS_OF_DRAFT                                                                                \
    "(SELECT count(DISTINCT code_digest) = 1 FROM packages"                                        \
    " WHERE slug = own.slug AND digest IN (draft, verified))"

bool own_problem_read(struct db *db, const char *slug, int64_t reader_id, struct own_problem *own,
                      struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(
        db,
        SQL("SELECT draft, last.digest AS published, verified, in_folder, withdrawn,"
            " NOT uploaded AS operators, edited_by_upload AND edited_by = ?2 AS own_upload,"
            " EXISTS (SELECT 1 FROM authors WHERE slug = ?1 AND user_id = ?2) AS author,"
            " verified IN (SELECT digest FROM revisions WHERE slug = ?1) AS in_use,"
            " (SELECT submission_id FROM queue WHERE submission_id = verification_id) AS job,"
            " (SELECT verdict = 'accepted' FROM submissions WHERE id = verification_id)"
            "  AND " IS_OF_DRAFT " AS passed" WITH_DRAFT "WHERE own.slug = ?1",
            TEXT(slug), INTEGER(reader_id)),
        &row, err);
    *own = (struct own_problem){.exists = row != NULL,
                                .by_reader = json_integer(row, "author"),
                                .in_folder = json_integer(row, "in_folder"),
                                .withdrawn = json_integer(row, "withdrawn"),
                                .is_operators = json_integer(row, "operators"),
                                .draft_is_uploaded = json_integer(row, "own_upload"),
                                .draft_has_passed = json_integer(row, "passed"),
                                .verified_is_published = json_integer(row, "in_use"),
                                .unfinished_id = json_integer(row, "job")};
    snprintf(own->draft, sizeof own->draft, "%s", json_string_or(row, "draft", ""));
    snprintf(own->published, sizeof own->published, "%s", json_string_or(row, "published", ""));
    snprintf(own->verified, sizeof own->verified, "%s", json_string_or(row, "verified", ""));
    return ok;
}

bool own_problems_list(struct db *db, int64_t reader_id, bool all, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL(SUMMARY "WHERE ? OR own.slug IN (SELECT slug FROM authors"
                                  " WHERE user_id = ?) ORDER BY own.slug",
                          INTEGER(all), INTEGER(reader_id)),
                      into, "problems", err);
}

bool own_problem_describe(struct db *db, const char *slug, const struct user *reader, cJSON *into,
                          struct error *err)
{
    const struct query *revisions =
        SQL("SELECT number, digest, version, NOT uploaded AS \"from_folder:bool\", created_ms,"
            " (SELECT name FROM users WHERE id = user_id) AS user"
            " FROM revisions WHERE slug = ? ORDER BY number DESC",
            TEXT(slug));
    const struct query *events =
        SQL("SELECT kind, iif(seen, id, NULL) AS id, iif(seen, title, NULL) AS title, kept_revision"
            " FROM (SELECT *, ?3 OR id IN (SELECT event_id FROM staff WHERE user_id = ?2) AS seen"
            "  FROM event_problems JOIN events ON id = event_id WHERE problem = ?1"
            "  AND kind <> 'deleted') ORDER BY event_id DESC",
            TEXT(slug), INTEGER(reader->id), INTEGER(reader->role == ROLE_ADMIN));
    return query_members(db, SQL(SUMMARY "WHERE own.slug = ?", TEXT(slug)), into, err) &&
           query_list(db, revisions, into, "revisions", err) &&
           query_list(db, events, into, "events", err);
}

bool own_problem_describe_verification(struct db *db, const char *slug, cJSON *into,
                                       struct error *err)
{
    return query_object(
        db,
        SQL("SELECT id, created_ms, " IS_OF_DRAFT " AS \"current:bool\", verdict,"
            " coalesce((SELECT iif(running, 'running', 'queued') FROM queue"
            "  WHERE submission_id = id), 'done') AS status, result ->> 'message' AS message,"
            " device, result -> 'verification' AS \"report:json\""
            " FROM own_problems AS own JOIN submissions ON id = verification_id"
            " JOIN submission_texts ON submission_id = id WHERE slug = ?",
            TEXT(slug)),
        into, "verification", err);
}

static bool drop_unused_packages(struct db *db, const char *slug, struct error *err)
{
    return query_run(
        db,
        SQL("DELETE FROM packages WHERE slug = ?1 AND digest NOT IN"
            " (SELECT digest FROM revisions WHERE slug = ?1"
            "  UNION SELECT draft FROM own_problems WHERE slug = ?1 UNION"
            "  SELECT verified FROM own_problems WHERE slug = ?1 AND verified NOTNULL)",
            TEXT(slug)),
        err);
}

// A problem that took the slug of one that has gone would be public at once, or fall to its events.
static bool check_new(struct db *db, const char *slug, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db,
                   SQL("SELECT (SELECT count(*) FROM own_problems) AS count, ?1 IN open_problems"
                       " OR EXISTS (SELECT 1 FROM event_problems WHERE problem = ?1) AS used",
                       TEXT(slug)),
                   &row, err)) {
        return false;
    }
    if (json_integer(row, "used")) {
        return error_set(err, ERROR_CONFLICT,
                         "this site has, or once had, a problem %s: choose another slug", slug);
    }
    return json_integer(row, "count") < OWN_PROBLEMS_MAX ||
           error_set(err, ERROR_CONFLICT, "the site has its limit of %d own problems: delete one",
                     OWN_PROBLEMS_MAX);
}

bool own_problem_save(struct db *db, const struct stored_package *package, struct edit edit,
                      struct error *err)
{
    const char *slug = package->slug;
    const struct query *draft =
        SQL("INSERT INTO own_problems (slug, draft, edited_by, edited_ms, edited_by_upload)"
            " VALUES (?1, ?2, nullif(?3, 0), ?4, ?5) ON CONFLICT DO UPDATE SET draft = ?2,"
            " edited_by = nullif(?3, 0), edited_ms = ?4, edited_by_upload = ?5 WHERE draft <> ?2",
            TEXT(slug), TEXT(package->digest), INTEGER(edit.user_id), INTEGER(edit.at_ms),
            INTEGER(edit.by_upload));
    const struct query *author =
        SQL("INSERT INTO authors VALUES (?, ?)", TEXT(slug), INTEGER(edit.user_id));
    const struct query *files = SQL("INSERT OR IGNORE INTO packages VALUES (?, ?, ?, ?, ?)",
                                    TEXT(slug), TEXT(package->digest), TEXT(package->code_digest),
                                    TEXT(package->title), TEXT(package->files));
    bool exists = false;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err) ||
        !query_exists(db, SQL("SELECT 1 FROM own_problems WHERE slug = ?", TEXT(slug)), &exists,
                      err)) {
        return false;
    }
    bool founds = !exists && edit.user_id;
    return (!founds || check_new(db, slug, err)) && query_run(db, draft, err) &&
           (!founds || query_run(db, author, err)) && query_run(db, files, err) &&
           drop_unused_packages(db, slug, err) && txn_commit(&txn, err);
}

bool package_read_stored(struct db *db, const char *slug, const char *digest, cJSON **files,
                         struct error *err)
{
    return query_row(db,
                     SQL("SELECT files AS \":json\" FROM packages WHERE slug = ? AND digest = ?",
                         TEXT(slug), TEXT(digest)),
                     files, err) &&
           (*files || error_set(err, ERROR_NOT_FOUND, "%s has no such files", slug));
}

bool own_problem_set_authors(struct db *db, const char *slug, const cJSON *names, struct error *err)
{
    AUTO_FREE char *text = json_print(names);
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           query_run(db, SQL("DELETE FROM authors WHERE slug = ?", TEXT(slug)), err) &&
           query_run(db,
                     SQL("INSERT INTO authors SELECT ?, id FROM users"
                         " WHERE name IN (SELECT value FROM json_each(?))",
                         TEXT(slug), TEXT(text)),
                     err) &&
           txn_commit(&txn, err);
}

bool own_problem_verify(struct db *db, const char *slug, int64_t job_id, struct error *err)
{
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) &&
           query_run(db,
                     SQL("UPDATE own_problems SET verification_id = ?, verified = draft"
                         " WHERE slug = ?",
                         INTEGER(job_id), TEXT(slug)),
                     err) &&
           drop_unused_packages(db, slug, err) && txn_commit(&txn, err);
}

bool own_problem_delete(struct db *db, const char *slug, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    reserve_release(db);
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err) ||
        !query_row(db,
                   SQL("SELECT ?1 IN open_problems AS open, EXISTS (SELECT 1 FROM event_problems"
                       " WHERE problem = ?1) AS used, EXISTS (SELECT 1 FROM queue CROSS JOIN"
                       " submissions ON id = submission_id WHERE problem = ?1) AS busy"
                       " FROM revisions WHERE slug = ?1 LIMIT 1",
                       TEXT(slug)),
                   &row, err)) {
        return false;
    }
    const char *reason = json_integer(row, "open")   ? "it is open for practice"
                         : json_integer(row, "used") ? "a contest or a screen has it"
                         : json_integer(row, "busy") ? "a job for it is unfinished"
                                                     : NULL;
    return (!reason || error_set(err, ERROR_CONFLICT, "%s cannot be deleted: %s", slug, reason)) &&
           (!row || query_run(db, SQL("DELETE FROM problems WHERE slug = ?", TEXT(slug)), err)) &&
           query_run(db, SQL("DELETE FROM own_problems WHERE slug = ?", TEXT(slug)), err) &&
           txn_commit(&txn, err);
}

bool own_problems_note_folder(struct db *db, const cJSON *slugs, struct error *err)
{
    AUTO_FREE char *text = slugs ? json_print(slugs) : NULL;
    return query_run(db,
                     SQL("UPDATE own_problems SET in_folder = found,"
                         " withdrawn = iif(?1 IS NULL, withdrawn, NOT found)"
                         " FROM (SELECT slug AS own, slug IN (SELECT value FROM json_each(?1))"
                         "  AS found FROM last_revisions WHERE NOT uploaded) WHERE slug = own",
                         TEXT(text)),
                     err);
}
