// Rate limits, in a fixed amount of memory.
#pragma once

#include <stdint.h>

#include "base/attributes.h"
#include "base/clock.h"

// `count` may come at once, and the allowance then returns evenly over `period_ms`.
struct rate {
    const char *what; // "wrong passwords"; it also keeps one rate's keys apart from another's
    int64_t count;
    int64_t period_ms;
};

struct limiter;

MUST_USE struct limiter *limiter_new(void);
void limiter_free(struct limiter **limiter);
// Spends one of the key's allowance and returns 0, or returns how many milliseconds to wait.
MUST_USE int64_t limiter_spend(struct limiter *limiter, const struct rate *rate, const char *key,
                               int64_t now_ms);
// Gives one back.
void limiter_refund(struct limiter *limiter, const struct rate *rate, const char *key);
