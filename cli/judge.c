// warpjudge judge: judges files with no server.
#include <libgen.h>

#include "base/memory.h"
#include "base/text_file.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/fleet.h"
#include "cli/local.h"
#include "cli/report.h"
#include "cli/sizes.h"
#include "protocol/message.h"

// In this process, which is quicker to start than a batch.
static enum exit_status judge_one(const struct invocation *invocation, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    AUTO_JOINED_SOURCE struct joined_source source = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    const char *path = invocation->operands[1];
    long seed = 0;
    if (!invocation_number(invocation, "seed", 1, JOB_MAX_SEED, &seed, err) ||
        !local_read_problem(invocation, &problem, &sizes, err) ||
        !local_read_solution(path, invocation->includes, &source, err) ||
        !local_open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {.kind = sizes ? JOB_RUN : JOB_SUBMIT,
                      .language = language_of_path(path),
                      .problem = problem,
                      .sizes = sizes,
                      .source = buffer_text(&source.text),
                      .source_bytes = source.text.bytes,
                      .seed = (uint64_t)seed};
    AUTO_RESULT struct result result = local_run(judge, &job, NULL);
    bool json = invocation_has(invocation, "json");
    if (!json) {
        AUTO_RESULT struct result shown = origins_restored(&source, &result);
        report_result(stdout, NULL, &shown);
        fflush(stdout);
    }
    if (result_is_decided(&result) || invocation_has(invocation, "races")) {
        local_examine(judge, &job, &result);
    }
    origins_restore(&source, &result);
    if (json) {
        report_result_json(&result, path);
    } else {
        report_examination(stdout, &result);
    }
    return report_status(result.verdict);
}

// For the operands, with a catalogue of their one problem.
static bool write_manifest(const struct invocation *invocation, struct buffer *text,
                           struct catalogue *catalogue, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_JSON cJSON *sizes = NULL;
    if (!local_read_problem(invocation, &problem, &sizes, err)) {
        return false;
    }
    for (int i = 1; i < invocation->operand_count; i++) {
        AUTO_JSON cJSON *entry = cJSON_CreateObject();
        json_add_text(entry, "problem", problem->slug);
        json_add_text(entry, "file", invocation->operands[i]);
        if (sizes) {
            cJSON_AddItemReferenceToObject(entry, "sizes", sizes);
        }
        AUTO_FREE char *line = json_print(entry);
        buffer_printf(text, "%s\n", line);
    }
    catalogue->problems = memory_new(1, sizeof(struct problem *));
    catalogue->problems[catalogue->count++] = TAKE(problem);
    return true;
}

static enum exit_status judge_many(const struct invocation *invocation, struct error *err)
{
    const char *path = invocation_value(invocation, "manifest", NULL);
    AUTO_BUFFER struct buffer text = {.limit_bytes = MANIFEST_MAX_BYTES};
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    AUTO_MANIFEST struct manifest manifest = {0};
    long slots = 0;
    if (!invocation_number(invocation, "slots", 1, JUDGE_MAX_SLOTS, &slots, err) ||
        !(path ? text_file_read(path, &text, err) &&
                     catalogue_load(invocation_value(invocation, "problems", NULL), &catalogue, err)
               : write_manifest(invocation, &text, &catalogue, err))) {
        return EXIT_TROUBLE;
    }
    if (!manifest_parse(&text, &catalogue, &manifest, err)) {
        error_format_prefix(err, "%s", path ?: "the files");
        return EXIT_TROUBLE;
    }
    AUTO_WORDS struct words command = {0};
    fleet_judge_command(invocation, (const char *const[]){"slots", NULL}, &command);
    // A worker would otherwise take its device from a site's settings.
    words_printf(&command, "--device=%s", invocation_value(invocation, "device", "auto"));
    AUTO_FREE char *folder = string_copy(path ?: "");
    struct batch_settings settings = {.judge_command = (const char *const *)command.items,
                                      .includes = invocation->includes,
                                      .folder = path ? dirname(folder) : NULL,
                                      .results_path = invocation_value(invocation, "results", NULL),
                                      .json = invocation_has(invocation, "json"),
                                      .with_par = path && !invocation_has(invocation, "no-par")};
    return batch_run(&manifest, &settings, err);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    bool has_manifest = invocation_has(invocation, "manifest");
    bool many =
        has_manifest || invocation->operand_count > 2 || invocation_has(invocation, "results");
    if (has_manifest && (invocation->operand_count || invocation_has(invocation, "sizes"))) {
        error_format(err, ERROR_INVALID, "a manifest names its own problems, files and sizes");
    } else if (!has_manifest && invocation->operand_count < 2) {
        error_format(err, ERROR_INVALID,
                     "usage: warpjudge judge [options] PROBLEM FILE..., or --manifest FILE");
    } else if (many &&
               (invocation_has(invocation, "seed") || invocation_has(invocation, "races"))) {
        error_format(err, ERROR_INVALID, "--%s goes with one file",
                     invocation_has(invocation, "seed") ? "seed" : "races");
    } else {
        return many ? judge_many(invocation, err) : judge_one(invocation, err);
    }
    return EXIT_TROUBLE;
}

const struct command command_judge = {
    .name = "judge",
    .operands = "PROBLEM FILE...",
    .summary = "Judge files on this machine; exit 0 if all are accepted, 1 if not, 2 on trouble",
    .most_operands = -1,
    .options = {OPTION_DEVICE,
                OPTION_PROBLEMS,
                OPTION_SIZES,
                OPTION_INCLUDE,
                {"seed", "N", "draw the inputs that a result with this seed had"},
                {"races", NULL, "look for races in one file that is accepted"},
                OPTION_MANIFEST,
                OPTION_RESULTS,
                {"no-par", NULL, "do not compare a manifest's entries with the tuned solutions"},
                OPTION_SLOTS,
                {"json", NULL, "print each result as a line of JSON"}},
    .run = run,
};
