// The site's own problems. The database has every package, and so does a backup. Each one that a
// judge may need is also written to DATA/packages, which is made again at every start.
//
// - A problem has one draft, which its authors edit. Publishing makes that its next revision.
// - The folder of --problems is published at the start, wherever a package there has changed. One
//   that is broken is skipped, and its last revision stays. One that has left is withdrawn.
// - A contest or a screen that has begun keeps its revision when another version is published,
//   until a rejudge of the problem is applied. A change of wording reaches it at once.
// - What is uploaded is not trusted. What comes from the operator's folder is.
//
// A problem that has been loaded stays in memory until the site stops, since a reader may have it.
#pragma once

#include <pthread.h>

#include "catalogue/catalogue.h"
#include "catalogue/package.h"
#include "db/own_problems.h"

struct problem_store {
    struct catalogue *catalogue; // gains the last revision of each
    char *folder;
    cJSON *skipped; // a SkippedPackage for each that was, at the start

    pthread_mutex_t lock; // guards the catalogue, and the rest
    struct problem **loaded;
    size_t loaded_count;
};

// Takes a catalogue of the bundled problems, of which it drops any whose slug is the site's own.
MUST_USE bool problem_store_open(struct problem_store *store, struct db *db,
                                 const char *data_folder, struct catalogue *catalogue,
                                 struct error *err);
// Publishes what has changed in the operator's folder, which may be NULL, adds the site's own
// problems to the catalogue, and tells the database what is installed.
MUST_USE bool problem_store_fill(struct problem_store *store, struct db *db, const char *own_folder,
                                 int64_t now_ms, struct error *err);
// Call before the catalogue is freed. Takes a zeroed store.
void problem_store_close(struct problem_store *store);

// These five are for any thread, with its own connection. A package that breaks the format fails
// with ERROR_INVALID, in words that name its file and no folder of the server's.
MUST_USE bool problem_store_read(struct db *db, const char *slug, const char *digest,
                                 struct package *package, struct error *err);
// Loads a package for a look. The caller frees the problem, whose folder is gone, even after a
// failure.
MUST_USE bool problem_store_try(const struct problem_store *store, const char *slug,
                                const struct package *package, struct problem **problem,
                                struct error *err);
// Writes a stored package out for the judges.
MUST_USE bool problem_store_unpack(const struct problem_store *store, struct db *db,
                                   const char *slug, const char *digest, struct error *err);
// The same, and loads it for good.
MUST_USE bool problem_store_load(struct problem_store *store, struct db *db, const char *slug,
                                 const char *digest, const struct problem **problem,
                                 struct error *err);
// NULL unless it has been loaded, as every last or kept revision has.
const struct problem *problem_store_find(struct problem_store *store, const char *slug,
                                         const char *digest);

// The members of a stored_package but for its slug, which the caller owns. It takes time.
MUST_USE cJSON *problem_store_prepare(const struct package *package);
// Makes what that yielded the draft.
MUST_USE bool problem_store_save(struct db *db, const char *slug, const cJSON *prepared,
                                 struct edit edit, struct error *err);
// The problem is the draft, and has been loaded.
MUST_USE bool problem_store_publish(struct problem_store *store, struct db *db,
                                    const struct problem *problem, int64_t user_id, int64_t now_ms,
                                    struct error *err);
// Deletes the folder of a package that no job will need.
void problem_store_drop_folder(const struct problem_store *store, const char *slug,
                               const char *digest);
// Fails as own_problem_delete does.
MUST_USE bool problem_store_delete(struct problem_store *store, struct db *db, const char *slug,
                                   struct error *err);
