// A worker that does what each job's source tells it. A source that is no JSON object is accepted.
//
//   "output": ["a", "b"]   prints these
//   "hold": true           then waits for a byte from the pipe FOLDER/gate, or a cancel
//   "faults": N            fails the first N attempts, by
//   "fault": "error" | "death" | "nonsense" | "silence" | "deafness", which even a cancel meets
//   "pad": N               a `stdout` of N spaces
//   "result": {...}        members that replace those of an accepted result, timed at 10 µs
//   "later": [{...}, ...]  more such members, for the second job of this kind and source, and so on
//   "again": {...}         the same for its entry in a comparison, which by default repeats its
//   time;
//                          with "hold" and "result" here, a comparison that it leads has those
//   "examined": {...}      the script of its examination, if FOLDER/examinations exists
//
// A baseline's script is FOLDER/baseline, and a verification's FOLDER/verify.
// It appends each job that it takes to FOLDER/jobs, and refuses to start while FOLDER/broken
// exists. With FOLDER/emulator it says that it is the emulator.
// FOLDER/slots holds its slots: then the gate lets the oldest held job go on. FOLDER/gpus lists the
// host's GPUs, as JSON strings, and FOLDER/broken-INDEX breaks one of them.
// FOLDER/toolchain and FOLDER/cost-model hold those, in place of 13.0 and 1.
// With FOLDER/triton it has that language too, and with FOLDER/triton-INDEX on that GPU alone.
#pragma once

#include "base/json.h"

// Where the scripted site's clock stands, until a test moves it.
#define SCRIPTED_EPOCH_MS 1800000000000

// The script of any job. The caller owns it.
MUST_USE cJSON *scripted_script(const cJSON *job);
// What a file of the working folder holds.
int64_t scripted_number(const char *path, int64_t otherwise);
int scripted_worker_run(const char *folder, int gpu);
