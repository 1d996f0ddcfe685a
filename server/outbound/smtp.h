// Hands one message to the mail server.
#pragma once

#include <stdatomic.h>

#include "server/settings.h"

#define MAIL_ADDRESS_MAX_BYTES 254

// Only `to` and `text` may come from a person, and the first is checked.
struct message {
    const char *to;
    const char *subject; // ASCII, on one line
    const char *text;
    const char *id; // the same at every try, so that a reader can drop a second copy
    int64_t created_ms;
};

// Whether it is a plain ASCII address, which can stand as it is in a header and in a command.
bool mail_address_is_valid(const char *address);

// Blocks. Fails with ERROR_INVALID where another try would be no use, and otherwise ERROR_BUSY.
MUST_USE bool smtp_send(const struct smtp_settings *settings, const struct message *message,
                        const atomic_bool *stopping, struct error *err);
