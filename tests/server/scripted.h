// A worker that does what each job's source tells it. A source that is no JSON object is accepted.
//
//   "output": ["a", "b"]   prints these
//   "hold": true           then waits for a byte from the pipe FOLDER/gate, or a cancel
//   "faults": N            fails the first N attempts, by
//   "fault": "error" | "death" | "nonsense" | "silence"
//   "result": {...}        members that replace those of an accepted result, timed at 10 µs
//   "later": [{...}, ...]  more such members, for the second job with this source, the third...
//
// It appends each job that it takes to FOLDER/jobs, and refuses to start while FOLDER/broken
// exists. With FOLDER/emulator it says that it is the emulator.
#pragma once

// Where the scripted site's clock stands, until a test moves it.
#define SCRIPTED_EPOCH_MS 1800000000000

int scripted_worker_run(const char *folder);
