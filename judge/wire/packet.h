// Fixed-size messages, each with at most one descriptor, between the judge and its boxes.
#pragma once

#include <stddef.h>

#include "base/error.h"

MUST_USE bool packet_pair(int *ours, int *theirs, struct error *err);
// `fd` is -1 for none; the caller keeps it.
MUST_USE bool packet_send(int socket, const void *message, size_t bytes, int fd, struct error *err);
// Blocks. Fails with ERROR_NOT_FOUND where the other end has closed, and on any other size. *fd is
// the descriptor that came, or -1; with `fd` NULL, one is dropped.
MUST_USE bool packet_receive(int socket, void *message, size_t bytes, int *fd, struct error *err);
