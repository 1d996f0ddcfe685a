// A provider and a mail server for the site to call, as threads on loopback. They say what a test
// tells them to; tests/browser/people.spec.ts has the real ones.
#pragma once

#include "tests/server/events.h"

// The teardown of any test that starts one.
int peers_teardown(void **state);

// Returns its URL.
const char *provider_start(void);
// From now on the path gets this JSON, as it is.
void provider_answer(const char *path, int status, const char *json);
// The last request for the path, with its headers and body.
const char *provider_heard(const char *path);
void provider_stop(void);
// From now on the path gets no answer. The second returns once it has been asked for.
void provider_ignore(const char *path);
void provider_await(const char *path);

// Returns its URL.
const char *mailbox_start(void);
// The reply to RCPT TO from now on, such as "250 OK".
void mailbox_answer(const char *reply);
// Waits for the next message. Returns its headers, and then its text decoded.
const char *mailbox_next(void);
// What follows the mark, to the end of a secret.
const char *secret_after(const char *whole, const char *mark);

// Starts the site again with these members, which tests/server/scripted_site.c reads.
void site_restart_with(const char *settings);
