// A trace outside the executor, where it is hostile input.
#pragma once

#include "judge/wire/trace.h"
#include "protocol/result.h"

// Brings every count, number and name within bounds, and every span within the round's time.
void trace_tidy(struct trace *trace, int64_t total_ns);

// These take a tidy trace.

MUST_USE struct result_timeline trace_timeline(const struct trace *trace, int64_t total_ns);
// Of those launches that have a span.
int64_t trace_kernel_ns(const struct trace *trace, uint32_t kernel);
