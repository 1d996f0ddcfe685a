// Several runs of bytes in one buffer, each after its length. The judge sends a Triton submission's
// modules to the executor so.
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/buffer.h"

// Each variant of a Triton kernel is a module of its own.
#define SUBMISSION_MAX_MODULES 256

struct piece {
    const char *data;
    size_t bytes;
};

static inline void pieces_add(struct buffer *pieces, const void *data, size_t bytes)
{
    buffer_append(pieces, &bytes, sizeof bytes);
    buffer_append(pieces, data, bytes);
}

// Takes the first piece off `rest`. False where there is no whole one.
static inline bool pieces_take(struct piece *rest, struct piece *first)
{
    if (rest->bytes < sizeof first->bytes) {
        return false;
    }
    memcpy(&first->bytes, rest->data, sizeof first->bytes);
    first->data = rest->data + sizeof first->bytes;
    size_t left = rest->bytes - sizeof first->bytes;
    if (first->bytes > left) {
        return false;
    }
    *rest = (struct piece){first->data + first->bytes, left - first->bytes};
    return true;
}
