// The listening socket.
#pragma once

#include "base/error.h"

// Listens on HOST:PORT or [HOST]:PORT, and yields http://HOST:PORT with the port that it got.
MUST_USE bool listener_open(const char *address, int *fd, char **url, struct error *err);
