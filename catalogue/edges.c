// Each case starts as a wish for every size. The wishes are settled, in dependency order, on the
// nearest values that the limits allow, so every case is valid however the sizes are entangled.
#include "catalogue/edges.h"

#include <math.h>
#include <string.h>

#include "catalogue/scalar.h"

// The emulator's budget holds a few dozen cases of this cost.
#define CHEAP_COST 1e6
#define BISECTIONS 32

struct generator {
    const struct problem *problem;
    struct case_list *list;
    struct problem_case ranked;          // the costliest
    size_t sizes[PROBLEM_MAX_ARGUMENTS]; // the arguments that are sizes, less the derived ones
    size_t size_count;
    unsigned turn; // rotates which size gets which value
    struct error *err;
    bool failed;
};

struct wishes {
    double of[PROBLEM_MAX_ARGUMENTS];
};

struct candidate {
    struct problem_case made; // its cost is infinite where it cannot be run
    double largest_elements;
};

static struct candidate settle(struct generator *generator, const struct wishes *wishes)
{
    const struct problem *problem = generator->problem;
    struct candidate candidate = {.made = case_blank(CASE_EDGE), .largest_elements = INFINITY};
    candidate.made.cost = INFINITY;
    for (size_t i = 0; i < problem->details->scalar_count; i++) {
        size_t index = problem->details->scalar_order[i];
        // Limits that leave a size no value only rule out these wishes.
        struct error ignored;
        if (problem->arguments[index].role == ROLE_SIZE &&
            !scalar_settle(problem, index, wishes->of[index], candidate.made.scalars, &ignored)) {
            return candidate;
        }
    }
    struct case_measures measures;
    generator->failed =
        generator->failed || !case_measure(problem, &candidate.made, &measures, generator->err);
    if (generator->failed || measures.device_bytes > PROBLEM_MAX_DEVICE_BYTES) {
        candidate.made.cost = INFINITY;
    } else {
        candidate.largest_elements = measures.largest_elements;
    }
    return candidate;
}

static bool affordable(const struct generator *generator, const struct candidate *candidate)
{
    return candidate->made.cost < generator->ranked.cost;
}

static void offer(struct generator *generator, struct candidate candidate)
{
    for (size_t i = 0; i < generator->list->count; i++) {
        if (strcmp(generator->list->items[i].label, candidate.made.label) == 0) {
            return;
        }
    }
    if (affordable(generator, &candidate)) {
        case_list_add(generator->list, &candidate.made);
        generator->turn++;
    }
}

static struct wishes in_rotation(const struct generator *generator, const double *values,
                                 size_t count, unsigned turn)
{
    struct wishes wishes = {0};
    for (size_t i = 0; i < generator->size_count; i++) {
        wishes.of[generator->sizes[i]] = values[(i + turn) % count];
    }
    return wishes;
}

// Where other sizes hold `size` below its wish, as an image does its filter, raises them too.
static struct candidate reach(struct generator *generator, struct wishes wishes, size_t size,
                              double wish)
{
    static const double rungs[] = {7, 13, 37, 67, 131, 263, 521, 1031, 2053, 4099, 20011, 100003};
    uint32_t needs = generator->problem->arguments[size].rules->needs;
    wishes.of[size] = wish;
    struct candidate best = settle(generator, &wishes);
    for (size_t rung = 0; needs && rung < ARRAY_COUNT(rungs); rung++) {
        if (best.made.scalars[size] >= wish) {
            break;
        }
        for (size_t i = 0; i < PROBLEM_MAX_ARGUMENTS; i++) {
            wishes.of[i] = needs >> i & 1 ? rungs[rung] : wishes.of[i];
        }
        struct candidate raised = settle(generator, &wishes);
        if (affordable(generator, &raised) &&
            !(raised.made.scalars[size] <= best.made.scalars[size])) {
            best = raised;
        }
    }
    return best;
}

// One size as wished, and the others small and unequal.
static struct candidate focus(struct generator *generator, size_t size, double wish)
{
    static const double small[] = {3, 5, 7};
    static const double tiny[] = {3, 2, 1};
    struct candidate candidate =
        reach(generator, in_rotation(generator, small, 3, generator->turn), size, wish);
    return candidate.made.cost <= CHEAP_COST
               ? candidate
               : reach(generator, in_rotation(generator, tiny, 3, generator->turn), size, wish);
}

static bool is_covered(const struct generator *generator, size_t size, double value)
{
    for (size_t i = 0; i < generator->list->count; i++) {
        const struct problem_case *known = &generator->list->items[i];
        if (known->kind == CASE_EDGE && known->scalars[size] == value) {
            return true;
        }
    }
    return false;
}

// Gives each size each of the values, unless its limits are far from it or a case has it already.
static void add_each_at(struct generator *generator, const double *values, size_t count)
{
    for (size_t v = 0; v < count; v++) {
        for (size_t i = 0; i < generator->size_count; i++) {
            size_t size = generator->sizes[i];
            struct candidate candidate = focus(generator, size, values[v]);
            double got = candidate.made.scalars[size];
            if (fabs(got - values[v]) <= values[v] / 2.5 && !is_covered(generator, size, got)) {
                offer(generator, candidate);
            }
        }
    }
}

static void add_all_at_once(struct generator *generator)
{
    static const struct {
        double values[3];
        size_t count;
        double most_cost;
    } rows[] = {
        {{-INFINITY}, 1, INFINITY},
        {{3, 5, 7}, 3, INFINITY},
        {{31, 33}, 2, CHEAP_COST},
        {{33, 31}, 2, CHEAP_COST},
        // Whole vectors and tiles, for the paths that fast kernels take only then.
        {{32, 64, 16}, 3, 2 * CHEAP_COST},
    };
    for (size_t i = 0; i < ARRAY_COUNT(rows); i++) {
        struct wishes wishes = in_rotation(generator, rows[i].values, rows[i].count, 0);
        struct candidate candidate = settle(generator, &wishes);
        if (candidate.made.cost <= rows[i].most_cost) {
            offer(generator, candidate);
        }
    }
}

static double prime_from(double least)
{
    uint64_t number = (uint64_t)fmax(2, ceil(least));
    for (uint64_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            number++;
            divisor = 1;
        }
    }
    return (double)number;
}

// The ranked sizes to the given power, skewed apart and raised to primes.
static struct candidate scaled(struct generator *generator, double power)
{
    static const double skews[] = {1, 1.35, 0.7, 1.15, 0.85};
    struct wishes wishes = in_rotation(generator, skews, ARRAY_COUNT(skews), generator->turn);
    for (size_t i = 0; i < generator->size_count; i++) {
        size_t size = generator->sizes[i];
        double ranked = fmin(fmax(1, generator->ranked.scalars[size]), UINT32_MAX);
        wishes.of[size] = prime_from(wishes.of[size] * pow(ranked, power));
    }
    return settle(generator, &wishes);
}

static void add_middle(struct generator *generator, double elements)
{
    double low = 0;
    double high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double power = (low + high) / 2;
        *(scaled(generator, power).largest_elements >= elements ? &high : &low) = power;
    }
    offer(generator, scaled(generator, high));
}

// The size at its greatest, or else as great as stays cheaper than the ranked case.
static void add_greatest(struct generator *generator, size_t size)
{
    struct candidate best = focus(generator, size, INFINITY);
    if (!affordable(generator, &best)) {
        double low = 0;
        double high = best.made.scalars[size];
        while (high - low > 1) {
            double wish = floor((low + high) / 2);
            struct candidate candidate = focus(generator, size, wish);
            if (affordable(generator, &candidate)) {
                best = candidate;
                low = wish;
            } else {
                high = wish;
            }
        }
    }
    if (!is_covered(generator, size, best.made.scalars[size])) {
        offer(generator, best);
    }
}

bool edges_generate(const struct problem *problem, struct case_list *list, struct error *err)
{
    // Greatest first: their small companions then cover 3 and 5.
    static const double boundaries[] = {1025, 1023, 257, 255, 33, 31, 5, 3};
    static const double round_sizes[] = {2, 4, 256, 1024};
    static const double middles[] = {4099, 20011, 100003, 1000003};

    struct generator generator = {.problem = problem, .list = list, .err = err};
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].kind == CASE_RANKED && list->items[i].cost > generator.ranked.cost) {
            generator.ranked = list->items[i];
        }
    }
    for (size_t i = 0; i < problem->argument_count; i++) {
        if (problem->arguments[i].role == ROLE_SIZE && !problem->arguments[i].rules->value) {
            generator.sizes[generator.size_count++] = i;
        }
    }

    add_all_at_once(&generator);
    add_each_at(&generator, boundaries, ARRAY_COUNT(boundaries));
    if (generator.size_count == 1) {
        add_each_at(&generator, round_sizes, ARRAY_COUNT(round_sizes));
    }
    for (size_t i = 0; i < ARRAY_COUNT(middles); i++) {
        add_middle(&generator, middles[i]);
    }
    for (size_t i = 0; i < generator.size_count; i++) {
        if (generator.size_count <= 3) {
            offer(&generator, focus(&generator, generator.sizes[i], -INFINITY));
        }
        add_greatest(&generator, generator.sizes[i]);
    }
    return !generator.failed || error_prefix(err, "a case within the limits");
}
