// Runs a site in a process and folder of its own, and calls it over HTTP. Whatever these functions
// return lives until the test ends. In JSON that a test writes, ' stands for ".
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "base/json.h"
#include "tests/test.h"

struct test_site {
    char *folder;
    pid_t pid;
    int input;
    int gate;
    const char *said; // on standard output, as it started
    const char *url;  // NULL if it did not start
    const char *setup_code;
};

extern struct test_site site;

int site_setup(void **state);    // makes the folder, and starts the scripted site
int folder_setup(void **state);  // makes only the folder
int site_teardown(void **state); // fails unless the site stops cleanly
#define SITE_TEST(test) cmocka_unit_test_setup_teardown(test, site_setup, site_teardown)
#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, folder_setup, site_teardown)

void site_start(void);
void site_start_command(const char *const *command);
// Returns the wait status.
int site_stop(int signal);
int site_await_exit(void); // the same, where it stops by itself
void site_write(const char *name, const char *content);
const char *site_read(const char *name);
// Whether the database's files hold these bytes.
bool is_on_disk(const char *words);
void site_set_clock(int64_t ahead_ms);
// Lets one held job go on.
void site_open_gate(void);
// The ids of the jobs that the worker has taken, in order, each followed by a space.
const char *jobs_taken(void);

const char *text(const char *format, ...) PRINTF_LIKE(1);
const char *repeated(const char *piece, size_t count);
const char *requoted(const char *json);
void *keep(void *memory, void (*release)(void *));

struct call {
    const char *method;
    const char *path; // under /api/v1 unless `at_root`
    bool at_root;
    const char *headers[4];
    const char *body;  // as it is
    size_t body_bytes; // 0 for all of the string
};

struct reply {
    long status;
    const char *headers;
    const char *body;
    const cJSON *json;
};

// Fails the test if an API route's reply differs from docs/openapi.json.
struct reply call_with(struct call call);
// `who` is an Authorization header, or NULL. `json` may be NULL.
struct reply call(const char *who, const char *method, const char *path, const char *json);
// These two also assert the status.
struct reply expect(long status, const char *who, const char *method, const char *path,
                    const char *json);
struct reply get(const char *who, const char *path);
// The value at "entries.0.user" as text, or "absent".
const char *at(struct reply reply, const char *path);
#define assert_at(reply, path, value) assert_string_equal(at(reply, path), value)
// The member `key` of each item of the list, joined by spaces.
const char *each(struct reply reply, const char *list, const char *key);
void assert_refused(struct reply reply, long status, const char *cause);

#define PASSWORD "correct horse"
const char *credentials(const char *name);
// These three return `who`.
const char *sign_in(const char *name);
const char *sign_up(const char *name);
const char *sign_up_admin(void);

// These two return the submission's path. tests/server/scripted.h describes the script.
const char *submit(const char *who, const char *script);
const char *submit_with(const char *who, const char *members, const char *script);
// These two return once a judge has begun the submission.
void await_start(const char *who, const char *submission);
const char *submit_held(const char *who);
// Follows its events to the end, and returns the submission.
struct reply await(const char *who, const char *submission);
// Submits an accepted vector-add with these members in its result, and awaits it.
const char *solve(const char *who, const char *result);

#define FORM_FIELD(name) "--fence\r\nContent-Disposition: form-data; name=\"" name "\""
#define FORM_START                                                                                 \
    FORM_FIELD("problem")                                                                          \
    "\r\n\r\nvector-add\r\n" FORM_FIELD("source") "; filename=\"a.cu\"\r\n\r\n"
#define FORM_END "\r\n--fence--\r\n"
// These two submit a multipart form. `bytes` is 0 for all of the string.
struct reply post_form(const char *who, const char *body, size_t bytes);
struct reply post_file(const char *who, const char *source);

// A socket on which the request has been sent.
int send_raw(const char *request);
int send_raw_to(int port, const char *request); // on loopback
int open_events(const char *who, const char *submission);
// Reads until `wanted` has come, and returns all that was read.
const char *read_until(int fd, const char *wanted);

const cJSON *openapi(void);
void assert_documented(const char *method, const char *path, struct reply reply);
