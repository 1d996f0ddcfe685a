#include "db/profile_reports.h"

#include "db/query.h"

bool profile_report_store(struct db *db, int64_t submission_id, const char *base64,
                          struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO profile_reports"
                         " SELECT id, user_id, ?2 FROM submissions WHERE id = ?1",
                         INTEGER(submission_id), TEXT(base64)),
                     err) &&
           query_run(db,
                     SQL("DELETE FROM profile_reports WHERE submission_id IN"
                         " (SELECT submission_id FROM profile_reports"
                         "  WHERE user_id = (SELECT user_id FROM submissions WHERE id = ?1)"
                         "  ORDER BY submission_id DESC LIMIT -1 OFFSET ?2)",
                         INTEGER(submission_id), INTEGER(PROFILE_REPORTS_KEPT_EACH)),
                     err) &&
           query_run(db,
                     SQL("DELETE FROM profile_reports WHERE submission_id IN"
                         " (SELECT submission_id FROM profile_reports"
                         "  ORDER BY submission_id DESC LIMIT -1 OFFSET ?)",
                         INTEGER(PROFILE_REPORTS_KEPT)),
                     err);
}

bool profile_report_read(struct db *db, int64_t submission_id, cJSON *into, struct error *err)
{
    return query_members(
        db,
        SQL("SELECT base64 AS ncu_report FROM profile_reports WHERE submission_id = ?",
            INTEGER(submission_id)),
        into, err);
}
