// The second line behind RLIMIT_DATA, which counts only what is writable now: a process could fill
// memory, make it read-only, and ask for more.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Kills each process from `ancestor` down that holds well over `memory_bytes` of private memory.
// Returns whether there was one.
bool overrun_kill(pid_t ancestor, size_t memory_bytes);
