#include "db/revisions.h"

#include <inttypes.h>

#include "base/memory.h"
#include "db/attempts.h"
#include "db/erasure.h"
#include "db/query.h"
#include "db/queue.h"

#define GIVEN_UP "coalesce(?2, (SELECT rejudge_problem FROM events WHERE id = ?1))"

bool revision_add(struct db *db, const struct revision *revision, struct error *err)
{
    const struct query *keep = SQL(
        "UPDATE event_problems SET kept_revision = (SELECT max(number) FROM revisions"
        " WHERE slug = ?1) WHERE problem = ?1 AND kept_revision IS NULL"
        " AND (counted_version NOTNULL OR event_id IN (SELECT id FROM events WHERE starts_ms <= ?2)"
        "  OR EXISTS (SELECT 1 FROM sittings WHERE event_id = event_problems.event_id"
        "   AND started_ms AND NOT preview))",
        TEXT(revision->slug), INTEGER(revision->at_ms));
    const struct query *follow =
        SQL("UPDATE event_problems SET kept_revision = NULL WHERE problem = ?1 AND kept_revision IN"
            " (SELECT number FROM revisions WHERE slug = ?1 AND version = ?2)",
            TEXT(revision->slug), TEXT(revision->version));
    const struct query *add =
        SQL("INSERT INTO revisions SELECT slug, 1 + (SELECT coalesce(max(number), 0) FROM revisions"
            " WHERE slug = ?1), draft, ?2, ?3 <> 0, nullif(?3, 0), ?4 FROM own_problems"
            " WHERE slug = ?1",
            TEXT(revision->slug), TEXT(revision->version), INTEGER(revision->user_id),
            INTEGER(revision->at_ms));
    const struct query *restore =
        SQL("UPDATE own_problems SET withdrawn = 0 WHERE slug = ?", TEXT(revision->slug));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, keep, err) && query_run(db, follow, err) &&
           query_run(db, add, err) && query_run(db, restore, err) && txn_commit(&txn, err);
}

static bool read_digest(struct db *db, const struct query *query, char **digest, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db, query, &row, err);
    *digest = json_member(row, "digest") ? string_copy(json_string_or(row, "digest", "")) : NULL;
    return ok;
}

bool revision_find(struct db *db, const char *slug, int64_t number, char **digest,
                   struct error *err)
{
    return read_digest(db,
                       SQL("SELECT digest FROM revisions WHERE slug = ? AND number = ?", TEXT(slug),
                           INTEGER(number)),
                       digest, err) &&
           (*digest ||
            error_set(err, ERROR_NOT_FOUND, "%s has no revision %" PRId64, slug, number));
}

bool revision_install(struct db *db, const char *slug, const char *version, const char *title,
                      struct error *err)
{
    const struct query *problem =
        SQL("REPLACE INTO problems (slug, version, title) VALUES (?, ?, ?)", TEXT(slug),
            TEXT(version), TEXT(title));
    const struct query *progress =
        SQL("DELETE FROM carry_overs WHERE board_id IN"
            " (SELECT id FROM board_details WHERE problem = ? AND NOT superseded)",
            TEXT(slug));
    // db/board_index.c hears of this, and reads the boards' facts again.
    const struct query *boards =
        SQL("UPDATE boards SET retired = retired WHERE problem = ?", TEXT(slug));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, problem, err) &&
           query_run(db, progress, err) && query_run(db, boards, err) && txn_commit(&txn, err);
}

bool revisions_list_needed(struct db *db, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT slug, digest, max(last) AS last, max(kept) AS kept, withdrawn"
                          " FROM (SELECT slug, digest, 1 AS last, 0 AS kept FROM last_revisions"
                          "  UNION ALL SELECT slug, digest, 0, 1 FROM event_problems"
                          "   JOIN revisions ON slug = problem AND number = kept_revision"
                          "  UNION ALL SELECT slug, verified, 0, 0 FROM own_problems"
                          "   JOIN queue ON submission_id = verification_id)"
                          " JOIN own_problems USING (slug) GROUP BY slug, digest"),
                      into, "packages", err);
}

bool revisions_set_version(struct db *db, const char *slug, const char *digest, const char *version,
                           struct error *err)
{
    return query_run(
        db,
        version ? SQL("UPDATE revisions SET version = ?3"
                      " WHERE slug = ?1 AND digest = ?2 AND version <> ?3",
                      TEXT(slug), TEXT(digest), TEXT(version))
                : SQL("UPDATE event_problems SET kept_revision = NULL WHERE problem = ?1 AND"
                      " kept_revision IN (SELECT number FROM revisions WHERE slug = ?1"
                      " AND digest = ?2)",
                      TEXT(slug), TEXT(digest)),
        err);
}

// Staff see the last revision, unless they take part or name the contest.
bool revision_kept_for(struct db *db, const char *slug, const struct user *reader,
                       int64_t contest_id, int64_t now_ms, char **digest, struct error *err)
{
    bool is_staff = reader->id && reader->role != ROLE_MEMBER && reader->role != ROLE_CANDIDATE;
    return read_digest(
        db,
        SQL("SELECT (SELECT digest FROM revisions WHERE slug = ?1 AND number = kept_revision)"
            " AS digest FROM (SELECT id, kind, access, starts_ms, kept_revision,"
            "  id IN (SELECT event_id FROM members WHERE user_id = ?2) AS entered,"
            "  NOT revealed AND ?4 < (SELECT last_ends_ms FROM contest_ends WHERE event_id = id)"
            "   AS running FROM event_problems JOIN events ON id = event_id WHERE problem = ?1"
            "  AND EXISTS (SELECT 1 FROM event_problems WHERE problem = ?1 AND kept_revision))"
            " WHERE kind = 'screen' AND id IN (SELECT event_id FROM sittings WHERE user_id = ?2)"
            "  OR starts_ms <= ?4 AND iif(id = ?3, entered OR access = 'public' OR ?5,"
            "   iif(?5, entered AND running,"
            "    (entered OR access = 'public') AND (running OR ?1 NOT IN open_problems)))"
            " ORDER BY kind = 'screen' DESC, id = ?3 DESC, running DESC, entered DESC, id DESC"
            " LIMIT 1",
            TEXT(slug), INTEGER(reader->id), INTEGER(contest_id), INTEGER(now_ms),
            INTEGER(is_staff)),
        digest, err);
}

// A rejudge of a whole problem is how an event comes to the last revision.
bool revision_choose_for_job(struct db *db, int64_t id, struct job *job, struct error *err)
{
    const struct query *verified =
        SQL("SELECT verified AS digest, 1 AS uploaded FROM own_problems WHERE verification_id = ?",
            INTEGER(id));
    const struct query *published = SQL(
        "SELECT digest, version, uploaded FROM submissions AS sent"
        " JOIN own_problems AS own ON own.slug = sent.problem AND NOT withdrawn"
        " JOIN revisions ON revisions.slug = own.slug AND number = coalesce((SELECT kept_revision"
        "  FROM entrants JOIN events ON events.id = entrants.event_id"
        "  JOIN event_problems AS asked ON asked.event_id = events.id AND asked.problem = own.slug"
        "  WHERE entrants.id = entrant_id"
        "  AND NOT (purpose = 'rejudge' AND rejudge_problem IS own.slug)),"
        "  (SELECT max(number) FROM revisions WHERE slug = own.slug))"
        " WHERE sent.id = ? AND own.slug IN (SELECT slug FROM problems)",
        INTEGER(id));
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db, job->kind == JOB_VERIFY ? verified : published, &row, err)) {
        return false;
    }
    if (row) {
        const char *version = json_string_or(row, "version", NULL);
        job->problem_package = string_copy(json_string_or(row, "digest", ""));
        job->problem_version = version ? string_copy(version) : NULL;
        job->untrusted = json_integer(row, "uploaded");
    }
    return true;
}

bool entry_is_outdated(struct db *db, int64_t id, const struct job *job, bool *outdated,
                       struct error *err)
{
    *outdated = false;
    return !job->problem_package ||
           query_exists(db,
                        SQL("SELECT 1 FROM event_submissions JOIN event_versions"
                            " USING (event_id, problem)"
                            " WHERE id = ? AND purpose = 'entry' AND version <> ?",
                            INTEGER(id), TEXT(job->problem_version)),
                        outdated, err);
}

bool entry_join_rejudge(struct db *db, int64_t id, int64_t now_ms, struct error *err)
{
    int64_t event_id = 0;
    struct batch batch = {0};
    return query_integer(db,
                         SQL("SELECT event_id FROM event_submissions AS sent JOIN event_problems"
                             " USING (event_id, problem) JOIN events ON events.id = event_id"
                             " WHERE sent.id = ? AND purpose = 'entry' AND verdict <> 'cancelled'"
                             " AND user_id <> " DELETED_USER " AND kept_revision"
                             " AND rejudge_problem = problem",
                             INTEGER(id)),
                         &event_id, err) &&
           (!event_id || batch_read(db, event_id, PURPOSE_REJUDGE, &batch, err)) &&
           (!batch.total || queue_add_rerun(db, id, PURPOSE_REJUDGE, now_ms, err));
}

// An entry that has no result under the new version is held, as after any other change.
bool revision_give_up(struct db *db, int64_t event_id, const char *slug, bool *kept,
                      struct error *err)
{
    const struct query *give_up =
        SQL("UPDATE event_problems SET kept_revision = NULL, counted_model = NULL,"
            " counted_version = iif(counted_version IS NULL, NULL,"
            "  (SELECT version FROM problems WHERE slug = problem))"
            " WHERE event_id = ?1 AND problem = " GIVEN_UP " AND kept_revision",
            INTEGER(event_id), TEXT(slug));
    const struct query *hold =
        SQL("UPDATE submissions SET held = 1 WHERE id IN (SELECT id FROM event_submissions AS sent"
            " WHERE event_id = ?1 AND problem = " GIVEN_UP
            " AND purpose = 'entry' AND user_id <> " DELETED_USER
            " AND entry_version <> (SELECT version FROM problems WHERE slug = problem)"
            " AND NOT EXISTS (SELECT 1 FROM submissions WHERE original_id = sent.id"
            "  AND purpose = 'rejudge' AND verdict NOTNULL))",
            INTEGER(event_id), TEXT(slug));
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(db, &txn, err) || !query_run(db, give_up, err)) {
        return false;
    }
    *kept = query_changed(db);
    return (!*kept || query_run(db, hold, err)) && txn_commit(&txn, err);
}
