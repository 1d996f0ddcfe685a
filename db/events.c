#include "db/events.h"

#include <string.h>

#include "base/memory.h"
#include "db/erasure.h"
#include "db/query.h"

void event_free(struct event *event)
{
    cJSON_Delete(TAKE(event->json));
}

const char *event_kind_name(enum event_kind kind)
{
    return kind == EVENT_CONTEST ? "contest" : "screen";
}

int64_t event_setting(const struct event *event, const char *name)
{
    return json_integer(event->json, name);
}

const char *event_problem(const struct event *event, size_t position)
{
    return json_string_or(cJSON_GetArrayItem(json_member(event->json, "problems"), (int)position),
                          "slug", NULL);
}

bool event_has_problem(const struct event *event, const char *slug)
{
    for (size_t i = 0; event_problem(event, i); i++) {
        if (strcmp(event_problem(event, i), slug) == 0) {
            return true;
        }
    }
    return false;
}

unsigned event_languages(const struct event *event)
{
    return languages_from_json(json_member(event->json, "languages"));
}

static bool read_settings(struct db *db, int64_t id, cJSON *into, struct error *err)
{
    const struct query *settings =
        SQL("SELECT id, title, description, device, device <> 'emulator' AS \"timed:bool\","
            " created_ms, starts_ms, ends_ms, freeze_ms, access, team_size,"
            " languages AS \"languages:json\","
            " causes AS \"causes:bool\","
            " coalesce(scoring, 'first_failure') AS scoring,"
            " iif(kind = 'screen', hints IS NOT 0, NULL) AS \"hints:bool\","
            " iif(kind = 'screen', (SELECT json_group_object(problem, weight) FROM event_problems"
            "  WHERE event_id = ?1), NULL) AS \"weights:json\","
            " penalty_minutes, revealed AS \"revealed:bool\", duration_ms, speed_percent, warm_up,"
            " link_days, retention_days, blind AS \"blind:bool\","
            " (SELECT name FROM users WHERE users.id = owner_id) AS owner,"
            " (SELECT count(*) FROM event_problems WHERE event_id = ?1) AS problem_count,"
            " (SELECT count(*) FROM entrants LEFT JOIN candidates ON entrant_id = entrants.id"
            "  WHERE event_id = ?1 AND preview IS NOT 1) AS entrant_count"
            " FROM events WHERE id = ?1",
            INTEGER(id));
    const struct query *problems =
        SQL("SELECT problem AS slug, coalesce(title, problem) AS title,"
            " problem NOT IN open_problems AS \"private:bool\","
            " kept_revision, nullif(counted_version <> (SELECT version FROM event_versions"
            "  WHERE event_id = ?1 AND problem = event_problems.problem)"
            "  OR problem IN (SELECT problem FROM submissions"
            "  INDEXED BY submissions_held CROSS JOIN entrants ON entrants.id = entrant_id"
            "  WHERE held AND event_id = ?1 AND purpose = 'entry' AND disqualified_reason IS NULL),"
            "  0) AS \"changed:bool\" FROM event_problems"
            " LEFT JOIN problems ON problems.slug = problem WHERE event_id = ?1 ORDER BY position",
            INTEGER(id));
    const struct query *staff =
        SQL("SELECT name AS \":text\" FROM event_staff JOIN users ON id = user_id"
            " WHERE event_id = ? AND role <> 'member' ORDER BY name",
            INTEGER(id));
    return query_members(db, settings, into, err) &&
           query_list(db, problems, into, "problems", err) &&
           query_list(db, staff, into, "staff", err);
}

bool event_read(struct db *db, enum event_kind kind, int64_t id, int64_t reader_id,
                struct event *event, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(
            db,
            SQL("SELECT id, access = 'roster' AS by_roster, revealed, starts_ms, ends_ms,"
                " last_ends_ms, freeze_ms, calibrated_id,"
                " EXISTS (SELECT 1 FROM staff WHERE event_id = ?1 AND user_id = ?2) AS staff,"
                " (SELECT entrant_id FROM members WHERE event_id = ?1 AND user_id = ?2) AS me,"
                " kind = 'screen' AND EXISTS (SELECT 1 FROM sittings WHERE event_id = ?1"
                "                             AND started_ms AND NOT preview) AS sat"
                " FROM events JOIN contest_ends ON event_id = id WHERE id = ?1 AND kind = ?3",
                INTEGER(id), INTEGER(reader_id), TEXT(event_kind_name(kind))),
            &row, err)) {
        return false;
    }
    event_free(event);
    *event = (struct event){.id = json_integer(row, "id"),
                            .kind = kind,
                            .json = cJSON_CreateObject(),
                            .on_staff = json_integer(row, "staff"),
                            .entrant_id = json_integer(row, "me"),
                            .sat = json_integer(row, "sat"),
                            .by_roster = json_integer(row, "by_roster"),
                            .revealed = json_integer(row, "revealed"),
                            .starts_ms = json_integer(row, "starts_ms"),
                            .ends_ms = json_integer(row, "ends_ms"),
                            .last_ends_ms = json_integer(row, "last_ends_ms"),
                            .freeze_ms = json_integer(row, "freeze_ms"),
                            .calibrated_id = json_member(row, "calibrated_id")
                                                 ? json_integer(row, "calibrated_id")
                                                 : INT64_MAX};
    return !row || read_settings(db, id, event->json, err);
}

bool events_list(struct db *db, enum event_kind kind, int64_t reader_id, bool all, struct page page,
                 cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT id AS \":number\" FROM events WHERE kind = ?1"
                          " AND (?3 OR access = 'public'"
                          "  OR id IN (SELECT event_id FROM members WHERE user_id = ?2)"
                          "  OR id IN (SELECT event_id FROM staff JOIN users ON users.id = user_id"
                          "            WHERE user_id = ?2 AND role <> 'member'))"
                          " ORDER BY starts_ms DESC, id DESC LIMIT ?4 OFFSET ?5",
                          TEXT(event_kind_name(kind)), INTEGER(reader_id), INTEGER(all),
                          INTEGER(page.limit), INTEGER(page.offset)),
                      into, "ids", err);
}

bool event_insert(struct db *db, enum event_kind kind, int64_t owner_id, int64_t now_ms,
                  int64_t *id, struct error *err)
{
    return query_integer(
        db,
        SQL("INSERT INTO events (kind, owner_id, created_ms, revealed, scoring)"
            " VALUES (?1, ?2, ?3, iif(?1 = 'contest', 0, NULL), 'groups') RETURNING id",
            TEXT(event_kind_name(kind)), INTEGER(owner_id), INTEGER(now_ms)),
        id, err);
}

bool event_save(struct db *db, int64_t id, const cJSON *settings, struct error *err)
{
    AUTO_FREE char *text = json_print(settings);
    const struct query *columns =
        SQL("UPDATE events SET title = ?1 ->> 'title', description = ?1 ->> 'description',"
            " device = ?1 ->> 'device', starts_ms = ?1 ->> 'starts_ms', ends_ms = ?1 ->> 'ends_ms',"
            " freeze_ms = nullif(?1 ->> 'freeze_ms', 0),"
            " scoring = coalesce(?1 ->> 'scoring', scoring), hints = ?1 ->> 'hints',"
            " causes = coalesce(?1 ->> 'causes', causes),"
            " access = ?1 ->> 'access', team_size = ?1 ->> 'team_size',"
            " penalty_minutes = ?1 ->> 'penalty_minutes', duration_ms = ?1 ->> 'duration_ms',"
            " speed_percent = ?1 ->> 'speed_percent', warm_up = nullif(?1 ->> 'warm_up', ''),"
            " link_days = ?1 ->> 'link_days', retention_days = ?1 ->> 'retention_days',"
            " blind = ?1 ->> 'blind', languages = coalesce(?1 -> 'languages', languages)"
            " WHERE id = ?2",
            TEXT(text), INTEGER(id));
    const struct query *problems =
        SQL("INSERT INTO event_problems (event_id, position, problem, weight)"
            " SELECT ?2, asked.key, asked.value, coalesce(weights.value, 1)"
            " FROM json_each(?1, '$.problems') AS asked"
            " LEFT JOIN json_each(?1, '$.weights') AS weights ON weights.key = asked.value WHERE 1"
            " ON CONFLICT DO UPDATE SET position = excluded.position, weight = excluded.weight",
            TEXT(text), INTEGER(id));
    const struct query *dropped =
        SQL("DELETE FROM event_problems WHERE event_id = ?2"
            " AND problem NOT IN (SELECT value FROM json_each(?1, '$.problems'))",
            TEXT(text), INTEGER(id));
    const struct query *staff = SQL("INSERT INTO event_staff SELECT ?2, id FROM users"
                                    " WHERE name IN (SELECT value FROM json_each(?1, '$.staff'))",
                                    TEXT(text), INTEGER(id));
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(db, &txn, err) && query_run(db, columns, err) && query_run(db, dropped, err) &&
           query_run(db, SQL("DELETE FROM event_staff WHERE event_id = ?", INTEGER(id)), err) &&
           query_run(db, problems, err) && query_run(db, staff, err) && txn_commit(&txn, err);
}

bool screen_calibrate(struct db *db, int64_t id, struct error *err)
{
    return query_run(db,
                     SQL("UPDATE events SET calibrated_id = (SELECT coalesce(max(id), 0)"
                         " FROM submissions) WHERE id = ? AND calibrated_id IS NOT NULL",
                         INTEGER(id)),
                     err);
}

bool contest_list_unfinished(struct db *db, int64_t id, int64_t now_ms, cJSON *into,
                             struct error *err)
{
    return query_list(
        db,
        SQL("SELECT name, ends_ms + extra_ms - ?2 AS left_ms, count(*) OVER () AS total"
            " FROM entrants JOIN events ON events.id = event_id"
            " WHERE event_id = ?1 AND ends_ms + extra_ms > ?2"
            " ORDER BY extra_ms DESC, name LIMIT 5",
            INTEGER(id), INTEGER(now_ms)),
        into, "entrants", err);
}

bool event_reveal(struct db *db, int64_t id, struct error *err)
{
    return query_run(db, SQL("UPDATE events SET revealed = 1 WHERE id = ?", INTEGER(id)), err);
}

bool event_delete(struct db *db, int64_t id, struct error *err)
{
    return erase_event(db, id, err);
}

// Of the problem with this slug, for reader ?2.
#define WITHHELD(slug)                                                                             \
    "(EXISTS (SELECT 1 FROM last_revisions AS last WHERE last.slug = " slug " AND uploaded)"       \
    " AND NOT EXISTS (SELECT 1 FROM authors WHERE authors.slug = " slug " AND user_id = ?2))"

bool problem_facts(struct db *db, const char *slug, int64_t reader_id, int64_t now_ms,
                   struct problem_facts *facts, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(
        db,
        SQL("SELECT ?1 IN open_problems AS open, " WITHHELD(
                "?1") " AS withheld,"
                      " max(id IN (SELECT event_id FROM staff WHERE user_id = ?2)) AS staffed,"
                      " max(starts_ms <= ?3 AND (access = 'public'"
                      "     OR id IN (SELECT event_id FROM members WHERE user_id = ?2))) AS "
                      "in_contest,"
                      " max(id IN (SELECT event_id FROM sittings WHERE user_id = ?2"
                      "            AND finished_ms IS NULL AND ?3 < sittings.ends_ms)) AS "
                      "in_sitting"
                      " FROM event_problems JOIN events ON id = event_id WHERE problem = ?1",
            TEXT(slug), INTEGER(reader_id), INTEGER(now_ms)),
        &row, err);
    *facts = (struct problem_facts){json_integer(row, "open"), json_integer(row, "staffed"),
                                    json_integer(row, "in_contest"),
                                    json_integer(row, "in_sitting"), json_integer(row, "withheld")};
    return ok;
}

bool problem_find_contest(struct db *db, const char *slug, const struct user *reader,
                          int64_t now_ms, cJSON **contest, struct error *err)
{
    return query_row(
        db,
        SQL("SELECT id, title FROM (SELECT id, title, access, id IN (SELECT event_id FROM members"
            "  WHERE user_id = ?2) AS entered FROM event_problems JOIN events ON id = event_id"
            "  WHERE problem = ?1 AND starts_ms <= ?3 AND NOT revealed"
            "  AND ?3 < (SELECT last_ends_ms FROM contest_ends WHERE event_id = id))"
            " WHERE entered OR access = 'public' AND NOT ?4"
            "  AND NOT (?5 AND id IN (SELECT event_id FROM staff WHERE user_id = ?2))"
            " ORDER BY entered DESC, id LIMIT 1",
            TEXT(slug), INTEGER(reader->id), INTEGER(now_ms), INTEGER(reader->role == ROLE_ADMIN),
            INTEGER(reader->role != ROLE_MEMBER)),
        contest, err);
}

bool problem_open(struct db *db, const char *slug, int64_t now_ms, struct error *err)
{
    bool needed = false;
    return query_exists(db,
                        SQL("SELECT 1 FROM event_problems JOIN contest_ends USING (event_id)"
                            " JOIN events ON id = event_id"
                            " WHERE problem = ?1 AND ?1 NOT IN open_problems AND (kind = 'screen'"
                            "  OR ?2 < last_ends_ms OR freeze_ms AND NOT revealed)",
                            TEXT(slug), INTEGER(now_ms)),
                        &needed, err) &&
           (!needed ||
            error_set(err, ERROR_CONFLICT,
                      "%s must stay private: a screen or an unfinished contest has it", slug)) &&
           query_run(db, SQL("REPLACE INTO open_problems VALUES (?)", TEXT(slug)), err);
}

bool problems_list_all(struct db *db, const struct user *reader, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT slug, title, slug NOT IN open_problems AS \"private:bool\""
                          " FROM problems WHERE ?1 OR slug IN open_problems OR NOT " WITHHELD(
                              "problems.slug") " OR slug IN (SELECT problem FROM event_problems "
                                               "JOIN staff USING (event_id)"
                                               "  WHERE user_id = ?2) ORDER BY slug",
                          INTEGER(reader->role == ROLE_ADMIN), INTEGER(reader->id)),
                      into, "problems", err);
}
