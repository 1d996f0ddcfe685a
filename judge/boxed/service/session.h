// The executor's side of the relay: it copies each request out of the mailbox, validates it as
// hostile input, and performs it. The referee serves its references with the same code.
#pragma once

#include "base/buffer.h"
#include "emulator/analysis.h"
#include "judge/boxed/service/memory_map.h"
#include "judge/boxed/service/timeline.h"
#include "judge/wire/mailbox.h"
#include "judge/wire/pieces.h"

#define SESSION_MAX_STREAMS 1024
#define SESSION_MAX_EVENTS 4096
#define SESSION_MAX_TEXTURES 4096
#define SESSION_LIMIT_COUNT (cudaLimitDevRuntimePendingLaunchCount + 1)

struct session_kernel {
    char *name;  // mangled
    char *shown; // as the source has it
    struct device_kernel device;
    int shared_limit_bytes;   // of dynamic shared memory, as this round has set it
    int shared_granted_bytes; // the most that the device was told; queued launches rely on it
};

struct session_stream {
    bool live;
    int lane;
};

struct session_event {
    struct device_event *made[2]; // by `timing`; kept from round to round
    bool live;
    bool timing;
    bool recorded;
    int lane;
};

// What lasts for one call of solve.
struct round_state {
    bool tolerant;
    bool failed;
    bool returned;
    bool out_of_memory;
    unsigned notes;
    size_t transfer_used_bytes;                 // by uploads that may still be queued
    uint64_t limits_bytes[SESSION_LIMIT_COUNT]; // as the program set them, or 0
    unsigned streams_made;
    struct session_stream streams[SESSION_MAX_STREAMS];
};

struct session {
    struct device *device;
    struct mailbox *mailbox;
    struct timeline *timeline;
    struct memory_map memory;

    struct device_module *support; // the judge's own kernels
    struct device_module *modules[SUBMISSION_MAX_MODULES];
    size_t module_count;
    bool loaded_ahead; // by session_load
    struct session_kernel **kernels;
    size_t kernel_count;
    struct region *variables; // those that the program has asked for
    size_t variable_count;

    uint64_t limits_granted_bytes[SESSION_LIMIT_COUNT];
    uint64_t textures[SESSION_MAX_TEXTURES];
    size_t texture_count;
    bool serves_blas; // to a baseline

    struct analysis analysis;
    struct examiner *examiner; // of the last round, if it was examined
    struct meter *meter;       // NULL until the judge asks for a modelled cost
    struct tracer *tracer;     // once a round has been traced
    struct round_state round;
    struct session_event events[SESSION_MAX_EVENTS];
    char payload[RELAY_PAYLOAD_BYTES + 1]; // the request's, with a NUL after it
};

// Takes the descriptors of judge/wire/runner.h. Like the device, it lasts as long as the process.
MUST_USE bool session_new(struct device *device, struct session **session, struct error *err);
// In modules.c. Replaces the modules. Code that cannot be loaded gets a verdict, and is no error.
MUST_USE bool session_load(struct session *session, const struct buffer *code, struct error *err);
MUST_USE bool session_run_round(struct session *session, const struct round_setup *setup,
                                int64_t *time_ns, struct error *err);

// Tells the judge.
void session_send_event(enum control_outcome outcome, const char *format, ...) PRINTF_LIKE(2);

struct session_news {
    enum control_outcome outcome; // CONTROL_NOTE or CONTROL_VERDICT
    enum verdict verdict;
    int line;
};

// The same, unless the round has had its verdict, or its share of notes.
void session_tell(struct session *session, struct session_news news, const char *format, ...)
    PRINTF_LIKE(3);
#define session_note(session, ...)                                                                 \
    session_tell(session, (struct session_news){.outcome = CONTROL_NOTE}, __VA_ARGS__)
// A call that real CUDA would refuse with `status`, which this yields. It is a runtime_error, or in
// a tolerant round a note.
#define session_refuse(session, status, ...)                                                       \
    (session_tell(                                                                                 \
         session,                                                                                  \
         (struct session_news){(session)->round.tolerant ? CONTROL_NOTE : CONTROL_VERDICT,         \
                               VERDICT_RUNTIME_ERROR, 0},                                          \
         __VA_ARGS__),                                                                             \
     (status))
// Gives the verdict `unsupported`, naming `what`.
cudaError_t session_lacks(struct session *session, const char *what);
