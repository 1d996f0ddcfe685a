#include "server/site/readers.h"

#include <malloc.h>

#include "base/memory.h"
#include "db/open.h"
#include "db/snapshot.h"

struct reader {
    struct pool_task task;
    struct readers *readers;
    struct db *db;
    struct read *read; // NULL while it is idle
};

struct readers {
    struct pool *pool;
    struct reader all[READERS_THREADS];
    struct clients callers;
    struct clients addresses;
    // A caller has one read in each round. The list is by round, and then by arrival.
    TAILQ_HEAD(read_list, read) waiting;
    int64_t round;     // the latest that has begun
    bool changed;      // a read may be able to start
    int64_t pause_ms;  // when to stop starting reads; 0 while no scrub is owed
    int64_t resume_ms; // when to start them again regardless; 0 until the last has ended
};

static struct read *leave(struct readers *readers, struct read *read)
{
    clients_give_back(&readers->callers, read->caller);
    clients_give_back(&readers->addresses, read->address);
    return read;
}

static void perform(struct pool_task *task)
{
    struct reader *reader = (struct reader *)task;
    reader->read->perform(reader->read, reader->db);
}

static void finish(struct pool_task *task)
{
    struct reader *reader = (struct reader *)task;
    reader->readers->changed = true;
    struct read *read = leave(reader->readers, TAKE(reader->read));
    read->on_done(read);
}

bool readers_start(const char *data_folder, struct readers **readers, struct error *err)
{
    // glibc would put off merging the small blocks of a long reply, and leave that to whichever
    // thread next frees a large one: the event loop.
    mallopt(M_MXFAST, 0);
    CLEANUP(readers_stop) struct readers *started = memory_new(1, sizeof *started);
    TAILQ_INIT(&started->waiting);
    for (struct reader *reader = started->all; reader < started->all + READERS_THREADS; reader++) {
        *reader =
            (struct reader){.task = {.perform = perform, .on_done = finish}, .readers = started};
        if (!snapshot_connect(data_folder, &reader->db, err)) {
            return false;
        }
    }
    if (!pool_start(READERS_THREADS, &started->pool, err)) {
        return false;
    }
    *readers = TAKE(started);
    return true;
}

void readers_stop(struct readers **readers)
{
    AUTO_FREE struct readers *stopped = TAKE(*readers);
    if (!stopped) {
        return;
    }
    pool_stop(&stopped->pool);
    for (struct reader *reader = stopped->all; reader < stopped->all + READERS_THREADS; reader++) {
        db_close(&reader->db);
        if (reader->read) {
            TAILQ_INSERT_TAIL(&stopped->waiting, reader->read, neighbours);
        }
    }
    for (struct read *read = TAILQ_FIRST(&stopped->waiting), *next = NULL; read; read = next) {
        next = TAILQ_NEXT(read, neighbours);
        leave(stopped, read)->drop(read);
    }
}

void readers_add(struct readers *readers, struct read *read, const char *caller,
                 const char *address)
{
    read->caller = clients_take(&readers->callers, caller);
    read->address = clients_take(&readers->addresses, address);
    int64_t last_round = read->caller->last_round;
    read->round = last_round < readers->round ? readers->round : last_round + 1;
    read->caller->last_round = read->round;
    struct read *before = TAILQ_LAST(&readers->waiting, read_list);
    while (before && before->round > read->round) {
        before = TAILQ_PREV(before, read_list, neighbours);
    }
    if (before) {
        TAILQ_INSERT_AFTER(&readers->waiting, before, read, neighbours);
    } else {
        TAILQ_INSERT_HEAD(&readers->waiting, read, neighbours);
    }
    readers->changed = true;
}

// NULL where there is none, or the read would take more than its share.
static struct reader *find_idle(struct readers *readers, const struct read *read)
{
    struct reader *idle = NULL;
    int of_caller = 0;
    int of_address = 0;
    bool is_shared = false;
    for (struct reader *reader = readers->all; reader < readers->all + READERS_THREADS; reader++) {
        if (reader->read) {
            of_caller += reader->read->caller == read->caller;
            of_address += reader->read->address == read->address;
            is_shared |= read->shared_work && reader->read->shared_work == read->shared_work;
        } else if (!idle) {
            idle = reader;
        }
    }
    bool has_room = of_caller < READERS_PER_CALLER && of_address < READERS_PER_ADDRESS;
    return has_room && !is_shared ? idle : NULL;
}

int readers_fd(const struct readers *readers)
{
    return pool_fd(readers->pool);
}

static bool is_paused(struct readers *readers, bool scrub_is_owed, int64_t now_ms)
{
    if (!scrub_is_owed || (readers->resume_ms && now_ms >= readers->resume_ms)) {
        readers->pause_ms = readers->resume_ms = 0;
    }
    if (scrub_is_owed && !readers->pause_ms) {
        readers->pause_ms = now_ms + READERS_SCRUB_PATIENCE_MS;
    }
    bool paused = scrub_is_owed && now_ms >= readers->pause_ms;
    if (paused && !readers->resume_ms && !pool_task_count(readers->pool)) {
        readers->resume_ms = now_ms + READERS_SCRUB_GAP_MS;
    }
    return paused;
}

void readers_turn(struct readers *readers, bool scrub_is_owed, int64_t now_ms)
{
    if (pool_task_count(readers->pool)) {
        pool_collect(readers->pool);
    }
    if (is_paused(readers, scrub_is_owed, now_ms)) {
        return;
    }
    struct read *next = readers->changed ? TAILQ_FIRST(&readers->waiting) : NULL;
    readers->changed = false;
    while (next && pool_task_count(readers->pool) < READERS_THREADS) {
        struct read *read = next;
        next = TAILQ_NEXT(read, neighbours);
        struct reader *reader = find_idle(readers, read);
        if (!reader) {
            continue;
        }
        TAILQ_REMOVE(&readers->waiting, read, neighbours);
        readers->round = read->round > readers->round ? read->round : readers->round;
        if (read->on_start(read)) {
            reader->read = read;
            pool_add(readers->pool, &reader->task);
        } else {
            leave(readers, read)->on_done(read);
        }
    }
}
