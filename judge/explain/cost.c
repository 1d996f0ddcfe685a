#include "judge/explain/cost.h"

#include <math.h>

#include "base/memory.h"

#define CYCLES_IN_A_UNIT 1000
#define SHOWN_DIGITS 4
#define SECTOR_BYTES 32

// The model's GPU, in cycles. docs/reference/cost.md says which figures were fitted.
#define L2_BYTES 25e6 // half of it, since data that both partitions use is kept twice
#define DRAM_SECTOR_CYCLES (1 / 50.0)
#define ATOMIC_TURN_CYCLES 3.5
#define BLOCK_START_CYCLES 1.2    // at the one unit that hands them out
#define BLOCK_TURNOVER_CYCLES 500 // for which its place stands empty, and more for each warp
#define WARP_TURNOVER_CYCLES 40
#define LAUNCH_CYCLES 4000
#define READ_BACK_CYCLES 40000
#define HOST_BYTE_CYCLES 0.08
#define HOST_OPERATION_CYCLES 0.5

// A step that asks for less than this share of the case's bytes only finishes off what others did.
#define MINOR_SHARE (1 / 32.0)
// The host may look at this share of the case's bytes without being taken to do any of the work.
#define GLANCE_SHARE 0.01

// What each multiprocessor has its own of.
static const struct {
    enum cost_part part;
    enum work_count count;
    double cycles;
} pipes[] = {
    {COST_INSTRUCTIONS, COUNT_ISSUE_SLOTS, 0.25}, {COST_SPECIAL_FUNCTIONS, COUNT_SPECIAL, 2},
    {COST_DOUBLE_PRECISION, COUNT_DOUBLE, 0.5},   {COST_TENSOR_CORES, COUNT_TENSOR, 1 / 1280.0},
    {COST_L1_AND_SHARED, COUNT_L1_PASSES, 1},     {COST_L2, COUNT_L2_SECTORS, 1},
};

static const char *const part_names[COST_PARTS][2] = {
    [COST_INSTRUCTIONS] = {"instructions", "Issuing instructions"},
    [COST_SPECIAL_FUNCTIONS] = {"special_functions", "Special functions"},
    [COST_DOUBLE_PRECISION] = {"double_precision", "Double precision"},
    [COST_TENSOR_CORES] = {"tensor_cores", "Tensor cores"},
    [COST_L1_AND_SHARED] = {"l1", "L1 and shared memory"},
    [COST_L2] = {"l2", "L2 traffic"},
    [COST_DRAM] = {"dram", "DRAM traffic"},
    [COST_ATOMICS] = {"atomics", "Atomics in a queue"},
    [COST_LATENCY] = {"latency", "Low occupancy"},
    [COST_BLOCKS] = {"blocks", "Starting blocks"},
    [COST_LAUNCHES] = {"launches", "Launches"},
    [COST_HOST] = {"host", "The host and its copies"},
};

static double growth_of_bytes(struct cost_scale scale)
{
    return fmax(scale.ranked.bytes / fmax(scale.counted.bytes, 1), 1);
}

double cost_growth(struct cost_size from, struct cost_size to)
{
    return fmax(fmax(to.operations / fmax(from.operations, 1), to.bytes / fmax(from.bytes, 1)), 1);
}

// A number of blocks or launches at the ranked size. It goes on from the large case as the same
// power of the work that led there from the counted one, and never grows faster than the work.
static double extrapolate(double counted, double large, struct cost_scale scale)
{
    double seen = cost_growth(scale.counted, scale.large);
    double power = seen > 1 ? log(fmax(large, 1) / fmax(counted, 1)) / log(seen) : 1;
    return large * pow(cost_growth(scale.large, scale.ranked), fmin(fmax(power, 0), 1));
}

uint32_t cost_l2_sectors(struct cost_scale scale)
{
    return (uint32_t)(L2_BYTES / SECTOR_BYTES / growth_of_bytes(scale));
}

static uint32_t step_count(const struct workload *workload)
{
    return workload->step_count <= WORKLOAD_MAX_STEPS ? workload->step_count : 0;
}

static double blocks_of_a_launch(const struct workload_step *step)
{
    return fmax((double)step->blocks / fmax(step->launches, 1), 1);
}

// Among its kernel's steps, from 0 for the widest. A recursion gains narrow launches as the size
// grows, both before and after its wide ones, so their order would not pair them.
static uint32_t rank_of(const struct workload *workload, uint32_t index)
{
    const struct workload_step *step = &workload->steps[index];
    uint32_t rank = 0;
    for (uint32_t i = 0; i < step_count(workload); i++) {
        double wider = blocks_of_a_launch(&workload->steps[i]) - blocks_of_a_launch(step);
        rank +=
            workload->steps[i].kernel == step->kernel && (wider > 0 || (wider == 0 && i < index));
    }
    return rank;
}

// The step that shows how the counted one is launched in the large case: the same kernel's of the
// nearest rank, or else one in the same place, as where the size chooses among a template's
// kernels.
static const struct workload_step *large_step(const struct workload *counted,
                                              const struct workload *large, uint32_t index)
{
    const struct workload_step *step = &counted->steps[index];
    const struct workload_step *found = index < step_count(large) ? &large->steps[index] : step;
    uint32_t wanted = rank_of(counted, index);
    for (uint32_t i = 0, nearest = 0; i < step_count(large); i++) {
        uint32_t rank = large->steps[i].kernel == step->kernel ? rank_of(large, i) : UINT32_MAX;
        if (rank >= nearest && rank <= wanted) {
            nearest = rank;
            found = &large->steps[i];
        }
    }
    return found;
}

// The units work side by side, so the busiest counts most; but they never overlap perfectly, so all
// count. Each gets its share of the whole, the root of the sum of squares.
static void add_overlapped(struct cost *cost, const double bounds[COST_PARTS])
{
    double sum = 0;
    for (int part = 0; part < COST_PARTS; part++) {
        sum += bounds[part] * bounds[part];
    }
    for (int part = 0; part < COST_PARTS && sum > 0; part++) {
        cost->parts[part] += bounds[part] * bounds[part] / sqrt(sum);
    }
}

// The amount of work comes from the counted step alone. The large one says how widely it is spread.
static void add_step(struct cost *cost, const struct workload_step *step,
                     const struct workload_step *large, struct cost_scale scale)
{
    double growth = cost_growth(scale.counted, scale.ranked);
    double blocks = round(extrapolate(blocks_of_a_launch(step), blocks_of_a_launch(large), scale));
    double all_blocks = extrapolate((double)step->blocks, (double)large->blocks, scale);
    if ((double)step->requested_sectors * SECTOR_BYTES < MINOR_SHARE * scale.counted.bytes) {
        blocks = fmax(blocks, growth * blocks_of_a_launch(step));
    }
    // The busiest multiprocessor has a whole number of blocks.
    double multiprocessors = blocks / ceil(blocks / WORKLOAD_MULTIPROCESSORS);
    double resident = fmin(blocks, multiprocessors * fmax(large->resident_blocks, 1));

    double turnover = BLOCK_TURNOVER_CYCLES + WARP_TURNOVER_CYCLES * (double)large->warps;

    double bounds[COST_PARTS] = {0};
    for (size_t i = 0; i < ARRAY_COUNT(pipes); i++) {
        bounds[pipes[i].part] =
            (double)step->counts[pipes[i].count] * growth * pipes[i].cycles / multiprocessors;
    }
    bounds[COST_DRAM] =
        (double)step->counts[COUNT_DRAM_SECTORS] * growth_of_bytes(scale) * DRAM_SECTOR_CYCLES;
    bounds[COST_ATOMICS] = (double)step->counts[COUNT_ATOMIC_QUEUE] * growth * ATOMIC_TURN_CYCLES;
    bounds[COST_LATENCY] =
        ((double)step->counts[COUNT_WARP_CYCLES] * growth / fmax(large->warps, 1) +
         all_blocks * turnover) /
        resident;
    bounds[COST_BLOCKS] = all_blocks * BLOCK_START_CYCLES;
    add_overlapped(cost, bounds);
}

static double launches_of(const struct workload *workload)
{
    double launches = (double)workload->transfers;
    for (uint32_t i = 0; i < step_count(workload); i++) {
        launches += workload->steps[i].launches;
    }
    return launches;
}

// What the host does cannot be counted. So it is taken to do as much of the problem's operations as
// it sees of the data.
static double host_cycles(const struct workload *counted, struct cost_scale scale)
{
    double seen = (double)counted->to_host_bytes / fmax(scale.counted.bytes, 1);
    double bytes = (double)counted->to_host_bytes + (double)counted->from_host_bytes;
    return (double)counted->read_backs * READ_BACK_CYCLES +
           bytes * growth_of_bytes(scale) * HOST_BYTE_CYCLES +
           fmin(fmax(seen - GLANCE_SHARE, 0), 1) * scale.ranked.operations * HOST_OPERATION_CYCLES;
}

struct cost cost_of(const struct workload *counted, const struct workload *large,
                    struct cost_scale scale)
{
    struct cost cost = {0};
    for (uint32_t i = 0; i < step_count(counted); i++) {
        add_step(&cost, &counted->steps[i], large_step(counted, large, i), scale);
    }
    cost.parts[COST_DRAM] +=
        (double)counted->device_bytes / SECTOR_BYTES * growth_of_bytes(scale) * DRAM_SECTOR_CYCLES;
    double launches = launches_of(counted);
    cost.parts[COST_LAUNCHES] =
        fmax(fmax(launches, extrapolate(launches, launches_of(large), scale)), 1) * LAUNCH_CYCLES;
    cost.parts[COST_HOST] = host_cycles(counted, scale);
    for (int part = 0; part < COST_PARTS; part++) {
        cost.units += cost.parts[part] /= CYCLES_IN_A_UNIT;
    }
    return cost;
}

void cost_add(struct result *result, const struct cost *cost, const char *counted,
              const char *ranked)
{
    struct result_cost *shown = ENSURE(result->cost);
    *shown = (struct result_cost){.model = COST_MODEL,
                                  .units = round_to_digits(cost->units, SHOWN_DIGITS),
                                  .case_name = string_copy(counted),
                                  .ranked_case = string_copy(ranked)};
    bool added[COST_PARTS] = {0};
    for (;;) {
        int largest = -1;
        for (int part = 0; part < COST_PARTS; part++) {
            if (!added[part] && (largest < 0 || cost->parts[part] > cost->parts[largest])) {
                largest = part;
            }
        }
        double thousandths = largest < 0 ? 0 : round(1000 * cost->parts[largest] / cost->units);
        if (thousandths < 5) {
            return;
        }
        added[largest] = true;
        *ITEMS_ADD(&shown->parts) =
            (struct result_cost_part){string_copy(part_names[largest][0]),
                                      string_copy(part_names[largest][1]), thousandths / 1000};
    }
}
