// Threads for the reads that are too slow for the event loop, each with a read-only connection to
// the database. The event loop alone calls these functions.
//
// Callers take turns. No caller and no address has all the threads, and reads that can use each
// other's work run one after another.
//
// The database's log can be emptied only while nobody reads. Where it has waited long for such a
// moment, no read starts until one has come.
#pragma once

#include "db/db.h"
#include "server/http/clients.h"
#include "server/http/pool.h"

#define READERS_THREADS 4
#define READERS_PER_CALLER 2
#define READERS_PER_ADDRESS 3
#define READERS_SCRUB_PATIENCE_MS 3000
// If the log is not empty this long after the last read, somebody else is in its way.
#define READERS_SCRUB_GAP_MS 300

struct readers;

struct read {
    int64_t shared_work; // the same in reads that can use each other's work, or else 0
    // On the event loop, when its turn has come. False gives the turn up, and on_done follows.
    bool (*on_start)(struct read *read);
    void (*perform)(struct read *read, struct db *db); // on a thread
    // On the event loop. `read` is the caller's again, and may be added again.
    void (*on_done)(struct read *read);
    void (*drop)(struct read *read); // in place of on_done, when the readers stop

    // The readers' own.
    struct client_use *caller;
    struct client_use *address;
    int64_t round;
    TAILQ_ENTRY(read) neighbours;
};

MUST_USE bool readers_start(const char *data_folder, struct readers **readers, struct error *err);
void readers_stop(struct readers **readers);
// `caller` is an account, or a visitor's address. It calls none of the read's functions. Each read
// has a connection, so the limits on those bound the queue.
void readers_add(struct readers *readers, struct read *read, const char *caller,
                 const char *address);
// Call readers_turn when this is readable, and after adding.
int readers_fd(const struct readers *readers);
// The time is monotonic.
void readers_turn(struct readers *readers, bool scrub_is_owed, int64_t now_ms);
