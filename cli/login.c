// warpjudge login and logout.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/report.h"

#define SECRET_MAX_BYTES (2 * KIB)

// A secret is never an argument, since those show in `ps` and stay in the shell's history.
static bool read_secret(const char *what, char secret[static SECRET_MAX_BYTES], struct error *err)
{
    struct termios usual;
    bool terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
    if (terminal) {
        struct termios silent = usual;
        silent.c_lflag = (silent.c_lflag & ~ECHO) | ECHONL;
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &silent);
        fprintf(stderr, "Your %s: ", what);
    }
    bool got_line = fgets(secret, SECRET_MAX_BYTES, stdin) != NULL;
    if (terminal) {
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    }
    secret[got_line ? strcspn(secret, "\r\n") : 0] = '\0';
    return *secret || error_set(err, ERROR_INVALID, "no %s came on standard input", what);
}

static bool read_session(const struct remote *remote, cJSON **session, struct error *err)
{
    if (!remote_call(remote, &(struct remote_request){.path = "/session"}, session, err) &&
        err->kind != ERROR_NOT_FOUND) {
        return false;
    }
    return json_member(*session, "site") ||
           error_set(err, ERROR_INVALID, "%s is not a warpjudge site: check the address",
                     remote->url);
}

static bool make_token(struct remote *remote, const char *name, const char *password,
                       struct error *err)
{
    char host[40] = "";
    gethostname(host, sizeof host - 1);
    AUTO_FREE char *label = string_format("command line on %s", host);
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_text(body, "name", name);
    json_add_text(body, "password", password);
    json_add_text(body, "label", label);
    AUTO_JSON cJSON *made = NULL;
    struct remote_request request = {.method = "POST", .path = "/tokens", .body = body};
    return remote_call(remote, &request, &made, err) &&
           remote_set_token(remote, json_string_or(made, "token", ""), err);
}

// Somebody who signs in through a provider has no password, and brings a token.
static bool check_way_in(const struct remote *remote, const cJSON *session, const char *name,
                         struct error *err)
{
    if (!name && isatty(STDIN_FILENO)) {
        fprintf(stderr, "Sign in at %s/account, and create a token there.\n", remote->url);
    }
    return !name || json_bool_or(json_member(session, "site"), "passwords", true) ||
           error_set(err, ERROR_INVALID,
                     "this site takes no passwords: create a token at %s/account, and give it to "
                     "`warpjudge login %s --token`",
                     remote->url, remote->url);
}

// `name` is NULL where the person brings a token. The site is asked what it is first, so that a
// mistyped address gets no secret.
static bool log_in(struct remote *remote, const char *name, cJSON **session, struct error *err)
{
    AUTO_JSON cJSON *as_visitor = NULL;
    char secret[SECRET_MAX_BYTES];
    return read_session(remote, &as_visitor, err) && check_way_in(remote, as_visitor, name, err) &&
           read_secret(name ? "password" : "token", secret, err) &&
           (name ? make_token(remote, name, secret, err) : remote_set_token(remote, secret, err)) &&
           read_session(remote, session, err) &&
           (json_member(*session, "user") ||
            error_set(err, ERROR_UNAUTHENTICATED, "%s does not know the token", remote->url)) &&
           credentials_save(remote, name != NULL, err);
}

static enum exit_status run_login(const struct invocation *invocation, struct error *err)
{
    const char *name = invocation->operand_count > 1 ? invocation->operands[1] : NULL;
    if (invocation_has(invocation, "token") == (name != NULL)) {
        error_format(err, ERROR_INVALID, "after the address, give either your name or --token");
        return EXIT_TROUBLE;
    }
    AUTO_REMOTE struct remote remote = {0};
    AUTO_JSON cJSON *session = NULL;
    if (!remote_set_url(&remote, invocation->operands[0], err) ||
        !log_in(&remote, name, &session, err)) {
        return EXIT_TROUBLE;
    }
    if (invocation_has(invocation, "json")) {
        json_add_text(session, "url", remote.url);
        report_json(session);
    } else {
        printf("Logged in to %s as %s\n", remote.url,
               json_string_or(json_member(session, "user"), "name", "?"));
    }
    return EXIT_OK;
}

// The token is kept where it could not be revoked, so that the person can try again.
static bool revoke_token(const struct remote *remote, const char *path, struct error *err)
{
    struct remote_request request = {.method = "DELETE", .path = "/session"};
    return remote_call(remote, &request, NULL, err) || err->kind == ERROR_UNAUTHENTICATED ||
           error_prefix(err, "the token in %s is not revoked", path);
}

static enum exit_status run_logout(const struct invocation *invocation, struct error *err)
{
    AUTO_REMOTE struct remote remote = {0};
    AUTO_FREE char *path = credentials_path();
    bool made_by_login = false;
    bool logged_in = credentials_load(&remote, &made_by_login, err);
    if ((made_by_login && !revoke_token(&remote, path, err)) ||
        !(unlink(path) == 0 || errno == ENOENT || error_errno(err, "cannot remove %s", path))) {
        return EXIT_TROUBLE;
    }
    if (invocation_has(invocation, "json")) {
        AUTO_JSON cJSON *outcome = cJSON_CreateObject();
        if (logged_in) {
            json_add_text(outcome, "url", remote.url);
        }
        cJSON_AddBoolToObject(outcome, "revoked", made_by_login);
        report_json(outcome);
    } else if (logged_in) {
        printf("Logged out of %s%s\n", remote.url,
               made_by_login ? "" : "; the token that you brought is still valid");
    } else {
        puts("You were not logged in");
    }
    return EXIT_OK;
}

const struct command command_login = {
    .name = "login",
    .operands = "URL [NAME]",
    .summary = "Log in to a site; the password is asked for, or read from standard input",
    .least_operands = 1,
    .most_operands = 2,
    .options = {{"token", NULL, "read an API token, in place of a name and password"}, OPTION_JSON},
    .run = run_login,
};

const struct command command_logout = {
    .name = "logout",
    .summary = "Forget the site, and revoke the token that login made",
    .options = {OPTION_JSON},
    .run = run_logout,
};
