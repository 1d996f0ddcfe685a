// Random programs, with branches from anywhere to anywhere, against one thread's plain reading of
// them. They test the order of blocks, copy propagation, register allocation and divergence.
#include "base/buffer.h"
#include "tests/emulator/random.h"
#include "tests/emulator/rig.h"
#include "tests/test.h"

#define PROGRAMS 1500
#define STEPS 40
#define REGISTERS 24
#define THREADS 45
#define BRANCH_BUDGET 12

enum action {
    MULTIPLY_ADD,
    COPY,
    SET,
    SUM,
    BRANCH,
    ACTIONS,
};

struct step {
    enum action action;
    unsigned to, a, b; // registers; a branch goes to step `to`
    unsigned guard;    // 1 + the register that must be odd, or 0
};

static void make_program(struct step *steps, uint64_t *seed)
{
    for (int i = 0; i < STEPS; i++) {
        struct step *step = &steps[i];
        step->action = random_next(seed) % ACTIONS;
        step->to = random_next(seed) % (step->action == BRANCH ? STEPS + 1 : REGISTERS);
        step->a = random_next(seed) % REGISTERS;
        step->b = random_next(seed) % REGISTERS;
        step->guard = random_next(seed) % 3 ? 0 : 1 + random_next(seed) % REGISTERS;
    }
}

struct thread {
    uint32_t values[REGISTERS];
    bool defined[REGISTERS];
    uint32_t sum;
    int undefined; // a register that was read before it was written, or -1
};

static uint32_t read_register(struct thread *thread, unsigned index)
{
    thread->undefined = thread->defined[index] ? thread->undefined : (int)index;
    return thread->values[index];
}

// The registers in `preset` start with a value that depends on the thread.
static struct thread interpret(const struct step *steps, uint32_t preset, uint32_t number)
{
    struct thread t = {.undefined = -1};
    for (unsigned r = 0; r < REGISTERS; r++) {
        t.values[r] = (number >> r % 5) + r;
        t.defined[r] = preset >> r & 1;
    }
    int budget = BRANCH_BUDGET;
    for (unsigned next = 0; next < STEPS && t.undefined < 0;) {
        struct step s = steps[next++];
        budget -= s.action == BRANCH;
        if (s.action == BRANCH && budget < 0) {
            break;
        }
        if (s.guard && read_register(&t, s.guard - 1) % 2 == 0) {
            continue;
        }
        if (s.action == BRANCH) {
            next = s.to;
        } else if (s.action == SUM) {
            t.sum = t.sum * 31 + read_register(&t, s.a);
        } else {
            uint32_t a = s.action == SET ? s.a : read_register(&t, s.a);
            t.values[s.to] = s.action == MULTIPLY_ADD ? a * 5 + read_register(&t, s.b) : a;
            t.defined[s.to] = true;
        }
    }
    return t;
}

// As few registers as will leave no thread reading one that it has not written.
static uint32_t find_preset(const struct step *steps)
{
    uint32_t preset = 0;
    for (uint32_t number = 0; number < THREADS;) {
        int undefined = interpret(steps, preset, number).undefined;
        preset |= undefined < 0 ? 0 : 1U << undefined;
        number += undefined < 0;
    }
    return preset;
}

static void write_step(struct buffer *ptx, struct step s)
{
    if (s.action == BRANCH) {
        buffer_puts(ptx, "sub.s32 budget, budget, 1; setp.lt.s32 p, budget, 0; @p bra end; ");
    }
    if (s.guard) {
        buffer_printf(ptx, "and.b32 odd, r%u, 1; setp.eq.u32 p, odd, 0; @!p ", s.guard - 1);
    }
    if (s.action == BRANCH) {
        buffer_printf(ptx, "bra step%u;\n", s.to);
    } else if (s.action == SUM) {
        buffer_printf(ptx, "mad.lo.u32 sum, sum, 31, r%u;\n", s.a);
    } else if (s.action == MULTIPLY_ADD) {
        buffer_printf(ptx, "mad.lo.u32 r%u, r%u, 5, r%u;\n", s.to, s.a, s.b);
    } else {
        buffer_printf(ptx, "mov.u32 r%u, %s%u;\n", s.to, s.action == COPY ? "r" : "", s.a);
    }
}

static void write_program(struct buffer *ptx, const struct step *steps, uint32_t preset)
{
    buffer_printf(ptx,
                  ".version 8.3 .target sm_90a .address_size 64 .entry k(.param .u64 out) {\n"
                  ".reg .b32 r<%d>, sum, budget, odd; .reg .b64 at; .reg .pred p;\n"
                  "mov.u32 sum, 0; mov.u32 budget, %d;\n",
                  REGISTERS, BRANCH_BUDGET);
    for (unsigned r = 0; r < REGISTERS; r++) {
        if (preset >> r & 1) {
            buffer_printf(ptx, "shr.u32 odd, %%tid.x, %u; add.u32 r%u, odd, %u;\n", r % 5, r, r);
        }
    }
    for (int i = 0; i < STEPS; i++) {
        buffer_printf(ptx, "step%d: ", i);
        write_step(ptx, steps[i]);
    }
    buffer_printf(ptx,
                  "step%d: end: ld.param.u64 at, [out]; mad.wide.u32 at, %%tid.x, 8, at;\n"
                  "activemask.b32 odd; st.global.v2.u32 [at], {sum, odd}; }",
                  STEPS);
}

static void threads_compute_as_if_alone_and_end_together(NO_STATE)
{
    AUTO_RIG struct rig rig = rig_new(1);
    uint32_t(*out)[2] = rig_buffer(&rig, "out", THREADS * sizeof *out);
    uint64_t seed = 4;
    for (int i = 0; i < PROGRAMS; i++) {
        struct step steps[STEPS];
        make_program(steps, &seed);
        uint32_t preset = find_preset(steps);
        AUTO_BUFFER struct buffer ptx = {0};
        struct error err;
        write_program(&ptx, steps, preset);
        assert_ok(rig_load_text(&rig, buffer_text(&ptx), &err), err);
        rig_run(&rig, (struct rig_launch){"k", .block = {THREADS}, .arguments = {ADDRESS(out)}});
        assert_string_equal(rig.report.message, "");
        for (uint32_t t = 0; t < THREADS; t++) {
            uint32_t warp = t < 32 ? UINT32_MAX : (1U << (THREADS - 32)) - 1;
            if (out[t][0] != interpret(steps, preset, t).sum || out[t][1] != warp) {
                fail_msg("thread %u of program %d:\n%s", t, i, buffer_text(&ptx));
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_compute_as_if_alone_and_end_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
