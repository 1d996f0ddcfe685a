#include "server/site/passwords.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "base/memory.h"
#include "server/accounts/hasher.h"

// Counting by name and address together keeps a stranger from locking a person out. The rates for
// an address leave room for a lecture hall behind one.
static const struct rate guesses_at_one = {"wrong passwords", 10, 10 * MINUTE_MS};
static const struct rate guesses_at_all = {"wrong passwords from your address", 1000, HOUR_MS};
static const struct rate new_passwords = {"new passwords from your address", 2000, HOUR_MS};

static void wipe(char *password)
{
    if (password) {
        sodium_memzero(password, strlen(password));
        free(password);
    }
}

static void release_task(void *attachment)
{
    AUTO_FREE struct hash_task *task = attachment;
    wipe(task->password);
    wipe(task->new_password);
}

static void start_task(struct request *request, const struct user *user, const char *password,
                       const char *new_password, struct error *err)
{
    struct hash_task *task = memory_new(1, sizeof *task);
    *task = (struct hash_task){.password = password ? string_copy(password) : NULL,
                               .new_password = new_password ? string_copy(new_password) : NULL,
                               .exchange = request->exchange};
    memcpy(task->hash, user->password_hash, sizeof task->hash);
    request->exchange->attachment = task;
    request->exchange->release = release_task;
    if (hasher_add(request->site->hasher, task, err)) {
        http_pause(request->exchange);
        request->paused = true;
    }
}

static bool check_fit(const char *password, struct error *err)
{
    size_t bytes = strlen(password);
    return (bytes <= PASSWORD_MAX_BYTES &&
            u8_mbsnlen((const uint8_t *)password, bytes) >= PASSWORD_MIN_LETTERS) ||
           error_set(err, ERROR_INVALID,
                     "a password must have at least %d characters, and at most %d bytes",
                     PASSWORD_MIN_LETTERS, PASSWORD_MAX_BYTES);
}

static bool take_new_hash(const struct hash_task *task, struct user *user, struct error *err)
{
    memcpy(user->password_hash, task->new_hash, sizeof user->password_hash);
    return task->new_hash[0] || error_set(err, ERROR_SYSTEM, "no memory to hash a password");
}

bool passwords_check_on(const struct request *request, struct error *err)
{
    const struct server_settings *settings = request->site->settings;
    return !settings->without_passwords ||
           error_set(err, ERROR_FORBIDDEN, "this site takes no passwords: sign in with %s",
                     settings->oidc.label);
}

bool password_is_usable(const struct request *request, const struct user *user)
{
    return user->password_hash[0] && !request->site->settings->without_passwords;
}

bool password_set(struct request *request, struct user *user, const char *new_password,
                  struct error *err)
{
    if (request->exchange->attachment) {
        return take_new_hash(request->exchange->attachment, user, err);
    }
    AUTO_FREE char *address = http_client_address(request->exchange);
    if (passwords_check_on(request, err) && check_fit(new_password, err) &&
        request_spend(request, &new_passwords, address, err)) {
        start_task(request, user, NULL, new_password, err);
    }
    return false;
}

bool password_check(struct request *request, struct user *user, const char *new_password,
                    enum error_kind refusal, struct error *err)
{
    const char *password = NULL;
    if (!passwords_check_on(request, err) ||
        !json_get_string(request->body, "password", &password, err) ||
        (new_password && !check_fit(new_password, err))) {
        return false;
    }
    AUTO_FREE char *address = http_client_address(request->exchange);
    AUTO_FREE char *pair = string_format("%s %s", address, user->name);
    const struct hash_task *task = request->exchange->attachment;
    // A guess is paid for in advance, or many at once would all be tried.
    if (!task && (!request_spend(request, &guesses_at_all, address, err) ||
                  (user->id && !request_spend(request, &guesses_at_one, pair, err)))) {
        return false;
    }
    if (!task && user->password_hash[0]) {
        start_task(request, user, password, new_password, err);
        return false;
    }
    // The password may have been changed while the hasher worked.
    if (!task || !task->matches || strcmp(task->hash, user->password_hash) != 0) {
        return error_set(err, refusal, "the %spassword is wrong",
                         refusal == ERROR_UNAUTHENTICATED ? "name or " : "");
    }
    limiter_refund(request->site->limiter, &guesses_at_all, address);
    limiter_refund(request->site->limiter, &guesses_at_one, pair);
    return !new_password || take_new_hash(task, user, err);
}
