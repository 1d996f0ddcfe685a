#include "judge/examine/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// What a language calls the remedies.
static const struct terms {
    const char *barrier;
    const char *warp_barrier;
    const char *atomic;
    const char *clear;
    const char *guard;
    const char *wait;
} terms_of[LANGUAGE_COUNT] = {
    [LANGUAGE_CUDA] = {"__syncthreads()",
                       "__syncthreads() (or __syncwarp(), if they are always in one warp)",
                       "atomicAdd", "cudaMemset", "the condition around it",
                       "cp.async.wait_group or __pipeline_wait_prior"},
    [LANGUAGE_TRITON] = {"tl.debug_barrier()", "tl.debug_barrier()", "tl.atomic_add", "zero_()",
                         "its mask", "a wait"},
};

struct writing {
    const struct problem *problem;
    const struct terms *terms;
    const struct diagnosis *diagnosis;
    const struct shrunk *shrunk;
    char *element; // the wrong one, or NULL
    struct buffer text;
    struct buffer next_step;
    int line;
    int other_line;
};

#define SAY(...) buffer_printf(&w->text, __VA_ARGS__)
#define ADVISE(...) buffer_printf(&w->next_step, __VA_ARGS__)

static void say_index(struct writing *w, const char *noun, const uint32_t index[3])
{
    if (index[2]) {
        SAY("%s (%u, %u, %u)", noun, index[0], index[1], index[2]);
    } else if (index[1]) {
        SAY("%s (%u, %u)", noun, index[0], index[1]);
    } else {
        SAY("%s %u", noun, index[0]);
    }
}

static void say_thread(struct writing *w, const struct actor *actor)
{
    say_index(w, "thread", actor->thread);
    say_index(w, " of block", actor->block);
}

// Code from a library has no line.
static void say_where(struct writing *w, const struct actor *actor)
{
    if (actor->line) {
        SAY("On line %d, ", actor->line);
    } else {
        SAY("In kernel %s, ", actor->kernel);
    }
    say_thread(w, actor);
}

static void say_sides(struct writing *w, const uint32_t sides[3], const char *noun)
{
    SAY("%u", sides[0]);
    for (int axis = 1; axis < (sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1); axis++) {
        SAY(" × %u", sides[axis]);
    }
    SAY(" %s%s", noun, sides_volume(sides) == 1 ? "" : "s");
}

static void say_wrong_value(struct writing *w)
{
    const struct attempt *attempt = &w->diagnosis->attempt;
    enum element_type type = w->problem->arguments[attempt->argument].type;
    int digits = wrong_answer_digits(attempt->got, attempt->expected, type);
    if (isnan(attempt->got)) {
        SAY("%s is NaN, expected %.*g", w->element, digits, attempt->expected);
    } else {
        SAY("%s is %.*g, expected %.*g", w->element, digits, attempt->got, digits,
            attempt->expected);
    }
}

static void advise_on_race(struct writing *w, const struct suspect *race)
{
    const char *barrier = race->reach ? w->terms->barrier : w->terms->warp_barrier;
    int low = w->other_line < w->line ? w->other_line : w->line;
    int high = w->line + w->other_line - low;
    if (w->diagnosis->loses_updates) {
        ADVISE("If several threads are meant to update it, use an atomic such as %s on line %d. If "
               "not, give each thread an index of its own.",
               w->terms->atomic, w->line);
    } else if (race->kind == SUSPECT_WRITE_WRITE_RACE && low == high) {
        ADVISE(
            "If each thread has a part of one result, combine them with an atomic such as %s. If "
            "not, let only one thread write each element on line %d: check its index and %s.",
            w->terms->atomic, low, w->terms->guard);
    } else if (race->reach == 2) {
        ADVISE("Blocks run in any order, and no barrier joins them. If one needs the other's "
               "result, put the two steps in separate launches. If not, check the indices.");
    } else if (!race->shared) {
        // The smallest case may have one block, where larger ones have many.
        ADVISE("If other blocks use it too, do the earlier step before the launch, as with %s or "
               "another kernel. Within one block, %s between the two is enough.",
               w->terms->clear, w->terms->barrier);
    } else if (low == high) {
        ADVISE("If threads are meant to share it, put %s between each write on line %d and the "
               "reads before and after it, where every thread reaches it.",
               barrier, low);
    } else {
        ADVISE("If threads are meant to share it, every thread must reach %s between lines %d and "
               "%d, and in a loop again before line %d comes round. Add the one that is missing.",
               barrier, low, high, low);
    }
}

static void word_race(struct writing *w)
{
    const struct suspect *race = &w->diagnosis->suspect;
    bool reads = race->kind == SUSPECT_READ_WRITE_RACE;
    w->line = race->first.line;
    w->other_line = race->second.line ?: w->line;
    say_where(w, &race->first);
    SAY(" %s %s, which ", reads ? "reads" : "writes",
        race->shared ? "a place in shared memory" : race->place);
    say_thread(w, &race->second);
    SAY(" %swrites", reads ? "" : "also ");
    if (race->second.line) {
        SAY(" on line %d", race->second.line);
    }
    SAY(". Nothing orders the two, so this is a race.");
    if (w->diagnosis->changes_answer) {
        SAY(" The answer changed when warps and blocks ran in another order.");
    }
    advise_on_race(w, race);
}

static void word_divergent_barrier(struct writing *w)
{
    const struct suspect *barrier = &w->diagnosis->suspect;
    w->line = barrier->first.line;
    w->other_line = barrier->second.line;
    say_where(w, &barrier->first);
    SAY(" waits at a barrier that ");
    say_index(w, "thread", barrier->second.thread);
    SAY(" misses on its way to line %d, which leaves a race in shared memory.", w->other_line);
    ADVISE("Move the barrier on line %d to where every thread of the block reaches it.", w->line);
}

static void word_missing_wait(struct writing *w)
{
    const struct suspect *read = &w->diagnosis->suspect;
    w->line = read->first.line;
    w->other_line = read->second.line;
    say_where(w, &read->first);
    SAY(" reads shared memory that the asynchronous copy on line %d has yet to fill.",
        w->other_line);
    ADVISE("Before that read, commit the copy and wait for it with %s. If another thread began the "
           "copy, follow the wait with %s.",
           w->terms->wait, w->terms->barrier);
}

static void say_dependence(struct writing *w)
{
    SAY(w->diagnosis->passes_with_zeros ? " The code passed when that read was given zeros."
                                        : " The answer changed with what that read was given.");
}

static void word_unset_memory(struct writing *w)
{
    const struct suspect *read = &w->diagnosis->suspect;
    if (!w->diagnosis->attempt.conditions.watched) {
        SAY("%s holds what unset memory holds. The case is too large to watch.", w->element);
        ADVISE("Check that the launch reaches %s, and that nothing unset is stored there.",
               w->element);
        return;
    }
    w->line = read->first.line;
    say_where(w, &read->first);
    SAY(" reads %s, which nothing has written.",
        read->shared ? "a place in shared memory" : read->place);
    say_dependence(w);
    if (read->shared) {
        ADVISE("Shared memory does not start as zeros. Write every place that is read there, or "
               "read only those that were written.");
    } else {
        ADVISE("Outputs and new allocations may hold anything. If it gathers a result, give it a "
               "first value: 0 for a sum, as %s does, or minus infinity for a maximum. If not, "
               "check the store that was meant to fill it, and this read's index.",
               w->terms->clear);
    }
}

static void word_fault(struct writing *w)
{
    w->line = w->diagnosis->attempt.line;
    SAY("%s", w->diagnosis->attempt.message);
}

static void word_out_of_bounds(struct writing *w)
{
    const struct suspect *read = &w->diagnosis->suspect;
    if (w->diagnosis->attempt.ending == ENDING_FAULT) {
        word_fault(w);
    } else {
        w->line = read->first.line;
        say_where(w, &read->first);
        SAY(" reads %s.", read->place);
        say_dependence(w);
    }
    ADVISE("Keep that access inside its array: check the array's size, the index, and %s.",
           w->terms->guard);
}

static void word_misaligned(struct writing *w)
{
    word_fault(w);
    ADVISE("Use a wide access only where its address is a multiple of its size, and single "
           "elements elsewhere.");
}

static void word_deadlock(struct writing *w)
{
    word_fault(w);
    ADVISE("Let every thread that it waits for reach the same call.");
}

static void word_long_loop(struct writing *w)
{
    word_fault(w);
    ADVISE("Check that the loop can end, and that its work is shared among many threads.");
}

static void word_input_changed(struct writing *w)
{
    const struct actor *writer = &w->diagnosis->writer;
    w->line = writer->line;
    if (writer->kind == ACTOR_THREAD) {
        say_where(w, writer);
        SAY(" writes %s, which is an input.", w->element);
    } else {
        SAY("%s is an input, and %s.", w->element,
            writer->kind == ACTOR_HOST ? "a copy or a fill from host code writes it"
                                       : "it was changed");
    }
    ADVISE("Store to an output, or to memory that you allocate.");
}

static void word_not_written(struct writing *w)
{
    const struct actor *neighbour = &w->diagnosis->neighbour;
    const char *name = w->problem->arguments[w->diagnosis->attempt.argument].name;
    if (neighbour->kind != ACTOR_THREAD) {
        SAY("No thread writes %s, or any other element of %s.", w->element, name);
        ADVISE("Check that solve launches a kernel with these sizes, and that the kernel reaches a "
               "store to %s.",
               name);
        return;
    }
    w->line = neighbour->line;
    SAY("Nothing writes %s. ", w->element);
    say_where(w, neighbour);
    SAY(" writes the nearest element that is written, in a launch of ");
    say_sides(w, neighbour->grid_size, "block");
    SAY(" of ");
    say_sides(w, neighbour->block_size, "thread");
    SAY(".");
    ADVISE("Work out which thread should write %s. Check that the launch has that thread, and "
           "that its index and the conditions on its way let it store there.",
           w->element);
}

static char *name_element(const struct problem *problem, const struct attempt *attempt,
                          size_t argument, uint64_t index)
{
    struct instance instance;
    BUG_UNLESS(instance_draw(problem, &attempt->conditions.chosen, attempt->conditions.seed,
                             &instance, &(struct error){0}));
    return wrong_answer_locate(problem->arguments[argument].name, &instance.arguments[argument],
                               index);
}

static void word_not_read(struct writing *w)
{
    const struct unread *unread = &w->diagnosis->unread;
    const char *name = w->problem->arguments[unread->argument].name;
    AUTO_FREE char *input =
        name_element(w->problem, &w->diagnosis->attempt, unread->argument, unread->index);
    say_wrong_value(w);
    SAY(". Its right value depends on %s, which nothing reads.", input);
    w->line = unread->neighbour.line;
    if (unread->neighbour.kind == ACTOR_THREAD) {
        SAY(" ");
        say_where(w, &unread->neighbour);
        SAY(" reads the nearest element that is read.");
        ADVISE("Work out which thread should read %s, and check the launch, the loops and the "
               "index that should take it there.",
               input);
    } else {
        SAY(" No thread reads any of %s.", name);
        ADVISE("Check where %s is meant to be used. The compiler drops a read whose value never "
               "reaches a store.",
               name);
    }
}

static void word_precision(struct writing *w)
{
    const struct diagnosis *diagnosis = w->diagnosis;
    bool narrow = diagnosis->rounding == ROUNDING_NARROW;
    w->line = diagnosis->rounding_line;
    say_wrong_value(w);
    SAY(" within %.2g. Changing only the last bit of each %s result moved it by %.2g, so rounding "
        "alone exceeds what is allowed. Line %d rounds most often.",
        diagnosis->attempt.allowed, narrow ? "half, bfloat16 or TF32" : "float",
        diagnosis->rounding_shift, w->line);
    ADVISE(narrow ? "Keep those values in float until the final store."
                  : "Use double there, or a form that loses less: add in pairs or in blocks, and "
                    "do not subtract numbers that are nearly equal.");
}

static void word_not_finite(struct writing *w)
{
    const struct diagnosis *diagnosis = w->diagnosis;
    w->line = diagnosis->infinity_line ?: diagnosis->nan_line;
    w->other_line = diagnosis->nan_line;
    say_wrong_value(w);
    SAY(".");
    if (diagnosis->infinity_line) {
        SAY(" Line %d is the first to give infinity.", diagnosis->infinity_line);
    }
    if (diagnosis->nan_line) {
        SAY(" Line %d is the first to give NaN.", diagnosis->nan_line);
    }
    ADVISE("Find the operand on line %d that is too large, zero or negative, and where it comes "
           "from.",
           w->line);
}

static void word_wrong_value(struct writing *w)
{
    const struct actor *writer = &w->diagnosis->writer;
    say_wrong_value(w);
    SAY(".");
    w->line = writer->line;
    if (writer->kind == ACTOR_THREAD) {
        SAY(" ");
        say_where(w, writer);
        SAY(" is the last to write it.");
    } else if (writer->kind == ACTOR_HOST) {
        SAY(" A copy or a fill from host code is the last to write it.");
    }
    if (w->diagnosis->changes_answer) {
        SAY(" The same inputs passed when warps and blocks ran in another order.");
        ADVISE("Look for a result that depends on the order in which threads reach an atomic.");
    } else if (w->shrunk->needs_values) {
        ADVISE("Look for what the code gets wrong for some values only, or assumes and the "
               "statement does not "
               "promise.");
    } else if (w->shrunk->passing_label[0]) {
        ADVISE("Follow how %s is computed, and look for what the larger size changes.", w->element);
    } else {
        ADVISE("Work out %s by hand from the statement, and follow the same steps in the code.",
               w->element);
    }
}

static void word_unknown(struct writing *w)
{
    const struct attempt *attempt = &w->diagnosis->attempt;
    if (attempt->ending == ENDING_PASSED) {
        SAY("The code passed on the emulator with %s, the largest case that was tried again.",
            attempt->conditions.chosen.label);
    } else if (attempt->verdict == VERDICT_UNSUPPORTED) {
        SAY("No cause was found, since the emulator cannot run this code. %s", attempt->message);
    } else {
        SAY("No cause was found within the time that is allowed for looking.");
    }
}

static void (*const wordings[CAUSE_COUNT])(struct writing *) = {
    [CAUSE_RACE] = word_race,
    [CAUSE_DIVERGENT_BARRIER] = word_divergent_barrier,
    [CAUSE_MISSING_WAIT] = word_missing_wait,
    [CAUSE_UNSET_MEMORY] = word_unset_memory,
    [CAUSE_OUT_OF_BOUNDS] = word_out_of_bounds,
    [CAUSE_MISALIGNED] = word_misaligned,
    [CAUSE_DEADLOCK] = word_deadlock,
    [CAUSE_LONG_LOOP] = word_long_loop,
    [CAUSE_FAULT] = word_fault,
    [CAUSE_INPUT_CHANGED] = word_input_changed,
    [CAUSE_NOT_WRITTEN] = word_not_written,
    [CAUSE_NOT_READ] = word_not_read,
    [CAUSE_PRECISION] = word_precision,
    [CAUSE_NOT_FINITE] = word_not_finite,
    [CAUSE_WRONG_VALUE] = word_wrong_value,
    [CAUSE_UNKNOWN] = word_unknown,
};

static void say_sizes(struct writing *w, struct result_cause *cause)
{
    const struct shrunk *shrunk = w->shrunk;
    const struct problem_case *chosen = &w->diagnosis->attempt.conditions.chosen;
    cause->case_name = string_copy(chosen->label);
    if (!shrunk) {
        SAY(" It was seen on the emulator, with %s.", chosen->label);
    } else if (shrunk->passing_label[0]) {
        cause->passing_case = string_copy(shrunk->passing_label);
        SAY(" It fails with %s, and passes with %s.", chosen->label, shrunk->passing_label);
    } else if (shrunk->needs_values) {
        SAY(" It fails with %s, and passes with other inputs of those sizes.", chosen->label);
    } else {
        SAY(" It fails with %s%s.", chosen->label,
            chosen->kind == CASE_EXAMPLE && chosen->input_formulas ? " (an example)" : "");
    }
}

void cause_describe(const struct job *job, const struct diagnosis *diagnosis,
                    const struct shrunk *shrunk, struct result_cause *cause)
{
    const struct attempt *attempt = &diagnosis->attempt;
    AUTO_FREE char *element =
        attempt->ending == ENDING_WRONG || attempt->ending == ENDING_CHANGED
            ? name_element(job->problem, attempt, attempt->argument, attempt->index)
            : NULL;
    struct writing writing = {job->problem, &terms_of[job->language], diagnosis, shrunk,
                              .element = element};
    wordings[diagnosis->kind](&writing);
    if (diagnosis->kind != CAUSE_UNKNOWN) {
        say_sizes(&writing, cause);
    }
    cause->kind = diagnosis->kind;
    cause->text = buffer_take(&writing.text);
    cause->next_step = writing.next_step.bytes ? buffer_take(&writing.next_step) : NULL;
    cause->line = writing.line;
    cause->other_line = writing.other_line != writing.line ? writing.other_line : 0;
}

void cause_add_repair(struct found_repair found, struct result_cause *cause)
{
    if (!found.new_line) {
        return;
    }
    free((char *)cause->next_step);
    cause->next_step =
        string_format("With line %d as below, the code passed that case and %d of the problem's "
                      "smaller ones. Check that it is what you meant, and try it.",
                      found.line, found.cases_passed);
    cause->new_line = found.new_line;
    cause->other_line = cause->line != found.line ? cause->line : 0;
    cause->line = found.line;
}
