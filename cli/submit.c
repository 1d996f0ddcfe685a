// warpjudge run and submit: a file, judged by the site.
#include "cli/submit.h"

#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text_file.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/follow.h"
#include "cli/local.h"
#include "cli/report.h"
#include "cli/sizes.h"
#include "cli/watch.h"

struct entry {
    const struct remote *remote;
    const char *kind;
    const char *problem;
    const char *file;
    const char *const *includes;
    struct watch *watch; // which learns of its headers; or NULL
    const cJSON *sizes;
    const char *device; // or NULL
    long contest;       // or 0
    bool json;
    struct result *result; // may be NULL
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal)
{
    interrupted = signal;
}

static bool was_interrupted(void)
{
    return interrupted != 0;
}

static bool send_source(const struct entry *entry, const struct buffer *source, int64_t *id,
                        struct error *err)
{
    uint64_t random[2];
    if (getentropy(random, sizeof random) != 0) {
        return error_errno(err, "cannot draw an idempotency key");
    }
    AUTO_FREE char *key = string_format("%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    json_add_text(body, "kind", entry->kind);
    json_add_text(body, "problem", entry->problem);
    json_add_text(body, "language", language_names[language_of_path(entry->file)]);
    if (entry->device) {
        json_add_text(body, "device", entry->device);
    }
    if (entry->contest) {
        AUTO_FREE char *contest = string_format("%ld", entry->contest);
        json_add_text(body, "contest", contest);
    }
    struct remote_request request = {
        .method = "POST", .path = "/submissions", .body = body, .idempotency_key = key};
    // A form has no place for sizes, so they go as JSON, with the text that the site would make of
    // the file. That would hide a NUL, for which the site refuses the form.
    if (entry->sizes && !memchr(buffer_text(source), '\0', source->bytes)) {
        cJSON_AddItemToObject(body, "sizes", cJSON_Duplicate(entry->sizes, true));
        json_add_bytes(body, "source", buffer_text(source), source->bytes);
    } else {
        request.source = source;
    }
    AUTO_JSON cJSON *reply = NULL;
    return remote_call(entry->remote, &request, &reply, err) &&
           json_get_integer(reply, "id", 1, INT64_MAX, id, err);
}

// Ctrl-C lets the upload finish, since only its answer says what to cancel. Once the site has
// cancelled, the signal takes its course, so that a script around us stops too. A second Ctrl-C
// ends us at once.
static enum exit_status submit_once(const struct entry *entry, struct error *err)
{
    AUTO_JOINED_SOURCE struct joined_source source = {0};
    if (!local_read_solution(entry->file, entry->includes, &source, err)) {
        return EXIT_TROUBLE;
    }
    for (size_t i = 1; entry->watch && i < source.paths.count; i++) {
        if (!watch_add(entry->watch, source.paths.items[i], err)) {
            return EXIT_TROUBLE;
        }
    }
    struct sigaction usual;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND},
              &usual);
    int64_t id = 0;
    enum exit_status status = send_source(entry, &source.text, &id, err)
                                  ? follow_submission(entry->remote, id, entry->json,
                                                      was_interrupted, &source, entry->result, err)
                                  : EXIT_TROUBLE;
    sigaction(SIGINT, &usual, NULL);
    if (interrupted) {
        report_error(err);
        *err = (struct error){0};
        interrupted = 0;
        raise(SIGINT);
    }
    return status;
}

// Trouble with the first round is likely in the command line, and ends the watch. Later, the next
// save may mend it.
static enum exit_status submit_on_every_save(struct entry watched, struct error *err)
{
    CLEANUP(watch_close) struct watch watch;
    const struct entry *entry = &watched;
    watched.watch = &watch;
    if (!watch_open(entry->file, &watch, err) ||
        (submit_once(entry, err) == EXIT_TROUBLE && err->kind != ERROR_NONE)) {
        return EXIT_TROUBLE;
    }
    for (;;) {
        fprintf(stderr, "\nWatching %s; Ctrl-C ends this\n", entry->file);
        if (!watch_wait(&watch, err)) {
            return EXIT_TROUBLE;
        }
        struct error failure = {0};
        if (submit_once(entry, &failure) == EXIT_TROUBLE) {
            report_error(&failure);
        }
    }
}

// PROBLEM.cu, unless there is only a file of another language.
static char *find_usual_file(const char *slug)
{
    for (int language = 0; language < LANGUAGE_COUNT; language++) {
        AUTO_FREE char *path = string_format("%s%s", slug, language_traits(language)->suffix);
        if (access(path, F_OK) == 0) {
            return TAKE(path);
        }
    }
    return string_format("%s%s", slug, language_traits(LANGUAGE_CUDA)->suffix);
}

static enum exit_status send_file(const struct invocation *invocation, bool watch,
                                  struct result *result, struct error *err)
{
    const char *wanted =
        invocation->command != &command_submit ? invocation_value(invocation, "sizes", NULL) : NULL;
    long contest = 0;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_REMOTE struct remote remote = {0};
    if ((wanted && !sizes_parse(wanted, &sizes, err)) ||
        (!result && !invocation_number(invocation, "contest", 1, INT32_MAX, &contest, err)) ||
        !credentials_choose(AS_MEMBER, &remote, err)) {
        return EXIT_TROUBLE;
    }
    AUTO_FREE char *usual_file = find_usual_file(invocation->operands[0]);
    struct entry entry = {
        .remote = &remote,
        .kind = invocation->command->name,
        .problem = invocation->operands[0],
        .file = invocation->operand_count > 1 ? invocation->operands[1] : usual_file,
        .includes = invocation->includes,
        .sizes = sizes,
        .device = result ? NULL : invocation_value(invocation, "on", NULL),
        .contest = contest,
        .json = invocation_has(invocation, "json"),
        .result = result,
    };
    return watch ? submit_on_every_save(entry, err) : submit_once(&entry, err);
}

enum exit_status submit_for_result(const struct invocation *invocation, struct result *result,
                                   struct error *err)
{
    return send_file(invocation, false, result, err);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    return send_file(invocation, invocation_has(invocation, "watch"), NULL, err);
}

static enum exit_status send_manifest(const struct invocation *invocation, const char *path,
                                      struct error *err)
{
    AUTO_BUFFER struct buffer text = {.limit_bytes = MANIFEST_MAX_BYTES};
    AUTO_MANIFEST struct manifest manifest = {0};
    AUTO_REMOTE struct remote remote = {0};
    struct site_batch site = {.remote = &remote,
                              .device = invocation_value(invocation, "on", NULL)};
    if (!invocation_number(invocation, "contest", 1, INT32_MAX, &site.contest, err) ||
        !credentials_choose(AS_MEMBER, &remote, err) || !text_file_read(path, &text, err)) {
        return EXIT_TROUBLE;
    }
    if (!manifest_parse(&text, NULL, &manifest, err)) {
        error_format_prefix(err, "%s", path);
        return EXIT_TROUBLE;
    }
    AUTO_FREE char *folder = string_copy(path);
    struct batch_settings settings = {.site = &site,
                                      .includes = invocation->includes,
                                      .folder = dirname(folder),
                                      .results_path = invocation_value(invocation, "results", NULL),
                                      .json = invocation_has(invocation, "json")};
    return batch_run(&manifest, &settings, err);
}

static enum exit_status run_submit(const struct invocation *invocation, struct error *err)
{
    const char *manifest = invocation_value(invocation, "manifest", NULL);
    if (manifest && (invocation->operand_count || invocation_has(invocation, "watch"))) {
        error_format(err, ERROR_INVALID,
                     "a manifest names its own problems and files, and is not watched");
    } else if (!manifest && !invocation->operand_count) {
        error_format(err, ERROR_INVALID,
                     "usage: warpjudge submit [options] PROBLEM [FILE], or --manifest FILE");
    } else if (!manifest && invocation_has(invocation, "results")) {
        error_format(err, ERROR_INVALID, "--results goes with --manifest");
    } else {
        return manifest ? send_manifest(invocation, manifest, err) : run(invocation, err);
    }
    return EXIT_TROUBLE;
}

#define OPTION_WATCH {"watch", NULL, "do it again whenever the file is saved"}

#define OPTION_ON {"on", "MODEL", "only on this one of the site's devices, such as \"NVIDIA H200\""}

const struct command command_run = {
    .name = "run",
    .operands = "PROBLEM [FILE]",
    .summary = "Try a file on the site, unranked: on the examples, or on sizes of your choice",
    .least_operands = 1,
    .most_operands = 2,
    .options = {OPTION_SIZES, OPTION_INCLUDE, OPTION_CONTEST, OPTION_ON, OPTION_WATCH, OPTION_JSON},
    .run = run,
};

const struct command command_submit = {
    .name = "submit",
    .operands = "PROBLEM [FILE]",
    .summary = "Have the site judge and rank a file, PROBLEM.cu by default",
    .most_operands = 2,
    .options = {OPTION_INCLUDE, OPTION_CONTEST, OPTION_ON, OPTION_WATCH, OPTION_MANIFEST,
                OPTION_RESULTS, OPTION_JSON},
    .run = run_submit,
};
