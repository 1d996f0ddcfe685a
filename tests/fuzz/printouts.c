// What NVIDIA's tools make of hostile source: listings, the profiler's pages, the sanitizer's log
// and cubins. The first byte says which. Whatever is read from one must be fit to send as JSON.
#include <elf.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "base/file.h"
#include "judge/boxed/device/cubin.h"
#include "judge/boxed/device/device.h"
#include "judge/explain/inspection/kernels.h"
#include "judge/explain/profile/summary.h"
#include "judge/explain/sanitizer/log.h"
#include "tests/fuzz/fuzz.h"

#define RECORDED "tests/tools/recorded/"
#define SOURCE_LINES 40

// Frees it. The server must be able to read what a judge prints.
static void check_result(struct result *result)
{
    AUTO_JSON cJSON *json = result_to_json(result);
    AUTO_FREE char *text = json_print(json);
    AUTO_JSON cJSON *again = cJSON_Parse(text);
    BUG_UNLESS(again && !u8_check((const uint8_t *)text, strlen(text)));
    result_free(result);
    BUG_UNLESS(result_from_json(again, result, &(struct error){0}));
    result_free(result);
}

static void check_kernels(const struct listing *listing, const struct trace *trace)
{
    struct result result = {0};
    ENSURE(result.inspection)->kernels = kernels_describe(listing, trace, &emulator_info);
    check_result(&result);
}

// Once as a file that never ran, and once with each of its functions launched.
static void read_listing(const char *data, size_t bytes)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_append(&text, data, bytes);
    AUTO_FREE struct listing *listing = memory_new(1, sizeof *listing);
    listing->file_name = "solution.cu";
    listing->source_lines = SOURCE_LINES;
    listing_parse(&text, listing);

    AUTO_FREE struct trace *trace = memory_new(1, sizeof *trace);
    check_kernels(listing, trace);
    for (; trace->kernel_count < listing->count && trace->kernel_count < TRACE_MAX_KERNELS;
         trace->kernel_count++) {
        struct traced_kernel *kernel = &trace->kernels[trace->kernel_count];
        strncpy(kernel->name, listing->functions[trace->kernel_count].mangled,
                sizeof kernel->name - 1);
        kernel->largest = (struct launch_shape){.grid = {9, 1, 1}, .block = {96, 1, 1}};
    }
    check_kernels(listing, trace);
}

// A NUL ends each page.
static void read_profile(const char *data, size_t bytes)
{
    struct buffer pages[PAGE_COUNT] = {0};
    for (size_t page = 0, at = 0; page < PAGE_COUNT && at < bytes; page++) {
        buffer_append(&pages[page], data + at, strnlen(data + at, bytes - at));
        at += pages[page].bytes + 1;
    }
    struct result result = {0};
    ENSURE(result.profile)->kernels = summary_of_kernels(pages);
    result.advice = summary_advice(&result.profile->kernels);
    BUG_UNLESS(result.profile->kernels.count <= SUMMARY_MAX_KERNELS);
    check_result(&result);
    for (int page = 0; page < PAGE_COUNT; page++) {
        buffer_free(&pages[page]);
    }
}

static void read_log(const char *data, size_t bytes)
{
    static const struct named_array arrays[] = {{"A", 0x200000010000, 1000, sizeof(float)}, {0}};
    AUTO_FREE char *text = fuzz_text((const uint8_t *)data, bytes);
    AUTO_FREE struct sanitizer_log *log = memory_new(1, sizeof *log);
    sanitizer_log_read(log, text);
    BUG_UNLESS(log->count <= LOG_MAX_FINDINGS);
    struct result result = {0};
    struct result_finding_list *findings = &ENSURE(result.check)->findings;
    for (size_t i = 0; i < log->count; i++) {
        *ITEMS_ADD(findings) = finding_describe(&log->findings[i], arrays);
    }
    check_result(&result);
}

static void check_symbol(const struct cubin_symbol *symbol, void *end)
{
    BUG_UNLESS(symbol->name + strlen(symbol->name) < (const char *)end);
}

static void read_cubin(const char *data, size_t bytes)
{
    (void)!cubin_visit_symbols(data, bytes, check_symbol, (void *)(data + bytes));
}

enum printout {
    PRINTOUT_LISTING,
    PRINTOUT_PROFILE,
    PRINTOUT_LOG,
    PRINTOUT_CUBIN,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static void (*const readers[])(const char *, size_t) = {[PRINTOUT_LISTING] = read_listing,
                                                            [PRINTOUT_PROFILE] = read_profile,
                                                            [PRINTOUT_LOG] = read_log,
                                                            [PRINTOUT_CUBIN] = read_cubin};
    if (bytes) {
        readers[data[0] % ARRAY_COUNT(readers)]((const char *)data + 1, bytes - 1);
    }
    return 0;
}

static void seed(enum printout printout, const void *data, size_t bytes)
{
    AUTO_BUFFER struct buffer input = {0};
    buffer_printf(&input, "%d", printout);
    buffer_append(&input, data, bytes);
    fuzz_seed(input.data, input.bytes);
}

// The files that match, in the order of their names, with a NUL after each.
static void seed_recorded(enum printout printout, const char *pattern, size_t files_in_a_seed)
{
    glob_t found;
    BUG_UNLESS(glob(pattern, 0, NULL, &found) == 0);
    AUTO_BUFFER struct buffer files = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct error err;
        BUG_UNLESS(file_read(found.gl_pathv[i], &files, &err));
        buffer_append(&files, "", 1);
        if ((i + 1) % files_in_a_seed == 0) {
            seed(printout, files.data, files.bytes);
            buffer_free(&files);
        }
    }
    globfree(&found);
}

static void seed_listing(void)
{
    static const char listing[] =
        "ptxas info    : Function properties for _Z3addPf\n"
        "    64 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads\n"
        "ptxas info    : Used 32 registers, used 1 barriers, 64 bytes cumulative stack size, "
        "1024 bytes smem\n"
        "ptxas info    : Function properties for _ZN20_GLOBAL__N__0a1b2c3d5twiceEf\n"
        "\0add<float>\n(anonymous namespace)::twice\n"
        "\0.func  (.param .b32 out) _ZN20_GLOBAL__N__99999999d5twiceEf(\n{\n\tret;\n}\n"
        ".visible .entry _Z3addPf(\n{\n\t.reg .b32 %r<3>;\n\t.loc\t1 7 5\n$L__BB0_1:\n"
        "\t.loc\t2 90 3, function_name $L__info, inlined_at 1 8 9\n\tld.local.u32 %r1, [%rd1];\n"
        "\tcall.uni _ZN20_GLOBAL__N__0a1b2c3d5twiceEf;\n\tmma.sync.aligned;\n}\n"
        "\t.file\t1 \"/tmp/solution.cu\"\n\t.file\t2 \"mma.h\"\n"
        "\0//--------------------- .text._Z3addPf\n.text._Z3addPf:\n"
        "\t//## File \"mma.h\", line 90 inlined at \"solution.cu\", line 8\n"
        "\t//## File \"solution.cu\", line 8\n        /*0000*/   LDL R1, [R2] ;\n"
        ".L_x_0:\n        /*0010*/   NOP;\n$_Z3addPf$slow:\n";
    seed(PRINTOUT_LISTING, listing, sizeof listing);
}

static void seed_cubin(void)
{
    const struct cubin {
        Elf64_Ehdr header;
        Elf64_Shdr sections[2];
        Elf64_Sym symbols[2];
        char names[16];
    } cubin = {
        {.e_ident = ELFMAG, .e_shoff = offsetof(struct cubin, sections), .e_shnum = 2},
        {{.sh_offset = offsetof(struct cubin, names), .sh_size = sizeof cubin.names},
         {.sh_type = SHT_SYMTAB,
          .sh_offset = offsetof(struct cubin, symbols),
          .sh_size = sizeof cubin.symbols}},
        {{.st_info = STT_FUNC, .st_shndx = 1},
         {.st_name = sizeof "kernel", .st_info = STT_OBJECT, .st_shndx = 1, .st_size = 4}},
        "kernel\0table",
    };
    seed(PRINTOUT_CUBIN, &cubin, sizeof cubin);
}

void fuzz_make_seeds(void)
{
    seed_listing();
    seed_cubin();
    seed_recorded(PRINTOUT_PROFILE, RECORDED "*.csv", PAGE_COUNT);
    seed_recorded(PRINTOUT_LOG, RECORDED "*.log", 1);
}
