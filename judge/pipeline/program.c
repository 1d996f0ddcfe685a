// Runs a whole program for the playground, where a failed call is an ordinary error code.
#include "base/clock.h"
#include "base/words.h"
#include "judge/pipeline/jobs.h"
#include "judge/pipeline/round.h"

static bool run_main(struct trial *trial, struct error *err)
{
    struct result *result = &trial->result;
    struct call call = {.request.function = CALL_MAIN, .setup.tolerant = true};
    AUTO_OUTCOME struct call_outcome outcome = {0};
    trial_report(trial, "running", 0, 1);
    if (!round_call(trial, &call, &outcome, err)) {
        return false;
    }
    result_set_output(result, &outcome.output, CALL_OUTPUT_BYTES);
    if (result->verdict == VERDICT_ACCEPTED || result->verdict == VERDICT_RUNTIME_ERROR) {
        cJSON_AddNumberToObject(result->members, "exit_code", outcome.exit_code);
    }
    if (!result_is_decided(result)) {
        buffer_puts(&result->message, trial->judge->device.emulated
                                          ? "The program ran on the emulator. Any time that it "
                                            "prints is emulated, and says nothing about a GPU."
                                          : "The program ran.");
    }
    return true;
}

bool job_play_program(struct trial *trial, struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    trial_report(trial, "compiling", 0, 1);
    result_set_output(&trial->result, &(struct buffer){0}, 0);
    AUTO_BUILD struct build build = {0};
    build_start_submission(&build, trial);
    if (!build_finish_submission(&build, trial, err)) {
        return false;
    }
    trial_end_stage(trial, "compile", start_ms);

    AUTO_WORDS struct words argv = {0};
    words_add(&argv, "program");
    for (const char *const *word = trial->job->arguments; word && *word; word++) {
        words_add(&argv, *word);
    }
    return result_is_decided(&trial->result) ||
           (job_load_submission(trial, &build.compilation, (const char *const *)argv.items, err) &&
            trial_take_turn(trial, err) &&
            (result_is_decided(&trial->result) || run_main(trial, err)));
}
