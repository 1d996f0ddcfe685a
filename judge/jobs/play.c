// Runs a whole program for the playground, where a failed call is an ordinary error code.
#include "base/clock.h"
#include "base/words.h"
#include "judge/jobs/jobs.h"
#include "judge/round/round.h"
#include "judge/slots/build.h"

static bool run_main(struct judging *judging, struct error *err)
{
    struct result *result = &judging->result;
    struct call call = {.request.function = CALL_MAIN, .setup.tolerant = true};
    AUTO_OUTCOME struct call_outcome outcome = {0};
    judging_report(judging, "running", 0, 1);
    if (!round_call(judging, &call, &outcome, err)) {
        return false;
    }
    result_set_output(result, &outcome.output, CALL_OUTPUT_BYTES);
    if (result->verdict == VERDICT_ACCEPTED || result->verdict == VERDICT_RUNTIME_ERROR) {
        SET(result, exit_code, outcome.exit_code);
    }
    if (!result_is_decided(result)) {
        result_say(result, "%s",
                   judging->judge->device.emulated
                       ? "The program ran on the emulator. Any time that it "
                         "prints is emulated, and says nothing about a GPU."
                       : "The program ran.");
    }
    return true;
}

bool job_play(struct judging *judging, struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    judging_report(judging, "compiling", 0, 1);
    result_set_output(&judging->result, &(struct buffer){0}, 0);
    AUTO_BUILD struct build build = {0};
    build_start_submission(&build, judging);
    if (!build_finish_submission(&build, judging, err)) {
        return false;
    }
    JUDGING_END_STAGE(judging, compile, start_ms);

    AUTO_WORDS struct words argv = {0};
    words_add(&argv, "program");
    FOR_ITEMS (word, &judging->job->arguments) {
        words_add(&argv, *word);
    }
    return result_is_decided(&judging->result) ||
           (judging_load(judging, &build.compilation, (const char *const *)argv.items, err) &&
            judging_take_turn(judging, err) &&
            (result_is_decided(&judging->result) || run_main(judging, err)));
}
