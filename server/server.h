// The site: HTTP, the database and the judges.
//
// One thread runs an event loop over the sockets, the judge processes and the database, so no
// state needs a lock and an open connection costs no thread. Other threads hash passwords, do the
// slow reads, and carry bytes to and from the broker. Long writes are done in steps.
#pragma once

#include "server/settings.h"

// Serves until told to stop. Fails if it cannot start, or its judges or the broker refuse to. The
// process must ignore SIGPIPE.
MUST_USE bool server_run(const struct server_settings *settings, struct error *err);
