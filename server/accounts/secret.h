// Random secrets, and hashes of them. Both are safe in a URL, a cookie and a shell.
#pragma once

#include <stdbool.h>

#define SECRET_LETTERS 48

struct secret {
    char text[SECRET_LETTERS + 1];
};

struct secret secret_new(void);
// One that reveals neither the text nor what another purpose, of 16 to 64 bytes, derives from it.
struct secret secret_derive(const char *purpose, const char *text);
// What the database keeps in place of the text.
struct secret secret_hash(const char *text);
// The CSRF token of a session. Neither it nor the session's hash reveals the other.
struct secret secret_csrf(const char *session);
// Takes the same time wherever they differ. `text` may be NULL.
bool secret_equals(const struct secret *secret, const char *text);
