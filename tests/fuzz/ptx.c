// PTX, which inline assembly lets a submission shape. An input that starts with '!' is statements
// for a probe's kernel; any other is a whole module. Every kernel is decoded, and a probe that
// cannot loop is run as well, every other time under the analyser.
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tests/emulator/conformance/probe.h"
#include "tests/emulator/rig.h"
#include "tests/fuzz/fuzz.h"

#define LONGEST_SEED_BYTES (12 * KIB)

static struct rig rig;
static struct rig_launch launch = {"probe", .block = {40}};

static void set_up(void)
{
    rig = rig_new(1);
    struct probe_inputs *inputs = rig_buffer(&rig, "inputs", sizeof *inputs);
    probe_fill(inputs);
    launch.arguments[0] = ADDRESS(inputs);
    launch.arguments[1] = ADDRESS(rig_buffer(&rig, "outputs", sizeof(struct probe_outputs)));
}

static void decode_kernels(const char *ptx)
{
    for (const char *at = ptx; (at = strstr(at, ".entry ")); at++) {
        const char *start = at + strlen(".entry ");
        AUTO_FREE char *name = strndup(start, strcspn(start, "( \n"));
        struct emulator_kernel *kernel = emulator_kernel_find(rig.module, name);
        BUG_UNLESS(!kernel || emulator_kernel_describe(kernel).max_threads <= 1024);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static struct analysis analysis;
    if (!rig.emulator) {
        set_up();
    }
    AUTO_FREE char *text = fuzz_text(data, bytes);
    AUTO_BUFFER struct buffer probe = {0};
    if (text[0] == '!') {
        probe_write_module(text + 1, &probe);
    }
    const char *ptx = probe.bytes ? buffer_text(&probe) : text;
    struct error err = {0};
    if (!rig_load_text(&rig, ptx, &err)) {
        BUG_UNLESS(err.kind == ERROR_UNSUPPORTED || err.kind == ERROR_TOO_LARGE);
        return 0;
    }
    decode_kernels(ptx);
    if (probe.bytes && !strstr(text, "br") && !strstr(text, "call") && !strstr(text, "entry") &&
        emulator_kernel_find(rig.module, "probe")) {
        launch.analysis = bytes % 2 ? memset(&analysis, 0, sizeof analysis) : NULL;
        struct trial trial = {.rounding = bytes / 4 % ROUNDING_CLASSES};
        launch.examiner = bytes % 4 == 3 ? examiner_new(&trial) : NULL;
        bool faulted = rig_run(&rig, launch) != EMULATOR_NO_FAULT;
        examiner_free(launch.examiner);
        BUG_UNLESS(faulted == (rig.report.message[0] != '\0'));
    }
    return 0;
}

// Each kernel of a module, under the module's first lines.
static void seed_kernels(const char *name)
{
    AUTO_FREE char *ptx = rig_read_ptx(name);
    const char *kernel = strstr(ptx, ".entry ");
    int head_bytes = (int)(kernel - ptx) < 2048 ? (int)(kernel - ptx) : 0;
    for (; kernel; kernel = strstr(kernel + 1, ".entry ")) {
        const char *end = strstr(kernel, "\n}\n");
        if (end && end - kernel < (ptrdiff_t)LONGEST_SEED_BYTES) {
            fuzz_seed_text("%.*s%s%.*s\n}\n", head_bytes, ptx,
                           head_bytes ? "" : ".version 8.3\n.target sm_90a\n.address_size 64\n",
                           (int)(end - kernel), kernel);
        }
    }
}

void fuzz_make_seeds(void)
{
    AUTO_BUFFER struct buffer table = {0};
    struct error err;
    BUG_UNLESS(file_read("tests/emulator/conformance/recorded.tsv", &table, &err));
    for (const char *line = buffer_text(&table); *line; line = strchr(line, '\n') + 1) {
        const char *statements = strchr(line, '\t') + 1;
        fuzz_seed_text("!%.*s", (int)strcspn(statements, "\t"), statements);
    }
    seed_kernels("behaviour");
    seed_kernels("recorded");
    seed_kernels("analysed");
    fuzz_seed_text(
        ".version 8.3\n.target sm_90a\n.address_size 64\n.file 1 \"a.cu\"\n"
        ".global .align 8 .b8 text[3] = {1, 2}; .const .u64 at[2] = {generic(text)+1};\n"
        ".extern .shared .align 16 .b8 rest[]; .extern .func (.param .b32 r) vprintf(\n"
        ".param .b64 a, .param .b64 b);\n"
        ".func (.param .b32 r) f(.param .b32 x) { .local .b8 l[8]; ret; }\n"
        ".entry k(.param .align 16 .b8 p[20]) .maxntid 16, 4, 1 { .reg .b32 %%r<3>;\n"
        ".loc 1 2 3\n{ .param .b32 a; .param .b32 b; st.param.b32 [a+0], %%r1;\n"
        "call.uni (b), f, (a); }\nt: .branchtargets x, y; brx.idx %%r1, t; x: y: ret; }");
}
