// Runs one of our helper programs in a box: namespaces or Landlock for what it may reach, seccomp
// for system calls, and limits on what it may use. A box that cannot be set up in full runs
// nothing, and a box that is freed leaves no process or file behind.
#pragma once

#include <sched.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"
#include "sandbox/stopwatch.h"

// No policy gives a network, the caller's environment, or any descriptor but those passed. All see
// the system's shared libraries and our helpers, read-only.
enum sandbox_policy {
    // Also sees the host compiler and headers, may start programs, and may write to its working
    // folder, which is $TMPDIR and vanishes with it.
    SANDBOX_COMPILER,
    // May fork, so that each call of `solve` has a new process, which then calls
    // sandbox_confine_call. No devices, no /proc, nothing writable.
    SANDBOX_RUNNER,
    // May start threads and pass descriptors over the sockets that it was given. With `gpu`, also
    // has what the NVIDIA driver needs. Sees itself in /proc, writes nothing, and cannot start
    // programs.
    SANDBOX_EXECUTOR,
    // An executor under one of NVIDIA's tools. It also has a compiler's working folder, and may
    // start programs, though it sees no shell. Only SANDBOX_NAMESPACES can make it.
    SANDBOX_TOOL,
};

// Zero is no limit. A process that gets around `memory_bytes` is killed with SIGKILL.
struct sandbox_limits {
    int64_t wall_ms;            // less what a busy host takes from it: see own_time.h
    size_t memory_bytes;        // private writable memory of each process; past it, ENOMEM
    size_t address_space_bytes; // of each process, with what is only reserved
    size_t file_bytes;
    size_t folder_bytes; // all in the working folder; past it, ENOSPC or SANDBOX_FOLDER_LIMIT
    size_t output_bytes; // standard output and error together, since they were last taken
    int processes;       // with threads
};

// A read-only file in the box, made from the whole contents of a descriptor.
struct sandbox_file {
    const char *path; // relative to the working folder
    int fd;
};

// Lists end with NULL, and may be NULL. Nothing here need outlive sandbox_start.
struct sandbox_spec {
    enum sandbox_policy policy;
    const char *helper;             // a name for path_of_helper
    const char *program;            // or else a path among the `visible` ones
    const char *const *arguments;   // after the program's name
    const char *const *environment; // "NAME=value"
    const char *const *visible;     // more folders, read-only at their own paths
    const struct sandbox_file *files;
    size_t file_count;
    const int *fds; // these become descriptors 3, 4, ...; the caller keeps its own
    size_t fd_count;
    bool gpu;
    struct sandbox_limits limits;
};

enum sandbox_ending {
    SANDBOX_RUNNING,
    SANDBOX_EXITED,    // `code` is the exit status
    SANDBOX_SIGNALLED, // `code` is the signal
    SANDBOX_WALL_LIMIT,
    SANDBOX_OUTPUT_LIMIT,
    SANDBOX_FOLDER_LIMIT,
    SANDBOX_STARVED, // it has a limit on time, and the host is too busy; the output says how
    SANDBOX_BROKEN,  // the box failed, not the program; the output says why
};

struct sandbox_state {
    enum sandbox_ending ending;
    int code;
};

enum sandbox_back_end {
    SANDBOX_NAMESPACES, // by bubblewrap. What a box may not reach does not exist for it
    SANDBOX_LANDLOCK,   // for hosts that forbid those. It exists, and is refused with EACCES
};

struct sandbox_choice {
    enum sandbox_back_end back_end;
    char description[512]; // for people: which, and why
};

// The back end that this process's boxes use: the one that $WARPJUDGE_SANDBOX names, or the first
// that runs a trial box. Where none does, the error gives each one's reason, and the remedy.
MUST_USE bool sandbox_choose(struct sandbox_choice *choice, struct error *err);
// The cgroup under which each box gets one of its own. Fails where none is delegated to us.
MUST_USE bool sandbox_find_cgroup(const char **path, struct error *err);

struct sandbox;

// Returns without waiting for the program to start. The box dies with the calling thread.
MUST_USE bool sandbox_start(const struct sandbox_spec *spec, struct sandbox **box,
                            struct error *err);

// A descriptor for poll, readable whenever sandbox_service has work, and once the box has ended.
int sandbox_fd(const struct sandbox *box);
// Collects all output so far and enforces the limits, without blocking.
struct sandbox_state sandbox_service(struct sandbox *box);
// Services the box until it ends, or until `cancel_fd` (-1 for none) is readable, which leaves it
// SANDBOX_RUNNING.
struct sandbox_state sandbox_wait(struct sandbox *box, int cancel_fd);
// Whether a limit on memory has cost the box a process. Any other SIGKILL came from the program
// itself, or from outside: an operator, or a host that is out of memory.
bool sandbox_killed_for_memory(const struct sandbox *box);
// How much of its limit on time it has used.
int64_t sandbox_used_ms(const struct sandbox *box);
// Its processes, for a stopwatch.
struct process_tree sandbox_processes(const struct sandbox *box);
// Moves the collected output to the end of `into`.
void sandbox_take_output(struct sandbox *box, struct buffer *into);

// Confines all that runs in the box, and what that starts, to these CPUs. Takes NULL.
void sandbox_move(const struct sandbox *box, const cpu_set_t *cpus);

// Kills whatever still runs, and returns once it is gone. Leaves NULL; takes NULL.
void sandbox_free(struct sandbox **box);
#define AUTO_SANDBOX CLEANUP(sandbox_free)
