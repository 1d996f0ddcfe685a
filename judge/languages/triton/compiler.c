#include "judge/languages/triton/compiler.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "judge/languages/triton/box.h"
#include "judge/languages/triton/records.h"
#include "judge/wire/compiler.h"
#include "judge/wire/pieces.h"
#include "judge/wire/runner.h"

#define MESSAGE_BYTES (16 * KIB)
#define RECORDS_BYTES (64 * MIB)
#define MOST_WORKERS 8
#define REHEARSAL_REJECTED 1

struct run {
    const struct toolchain *toolchain;
    const struct compile_request *request;
    int cancel_fd;
    struct compilation *compilation;
};

struct box_result {
    struct sandbox_state state;
    struct buffer records;
    struct buffer output;
};

static void box_result_free(struct box_result *result)
{
    buffer_free(&result->records);
    buffer_free(&result->output);
}

static int count_workers(void)
{
    cpu_set_t cpus;
    BUG_UNLESS(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    return MIN(CPU_COUNT(&cpus), MOST_WORKERS);
}

static bool run_box(const struct run *run, struct sandbox_spec spec, struct box_result *result,
                    struct error *err)
{
    AUTO_CLOSE int records = memfd_create("records", MFD_CLOEXEC);
    if (records < 0 || fcntl(records, F_SETFL, O_APPEND) != 0) {
        return error_errno(err, "cannot make a file for the compiler's results");
    }
    const struct compile_request *request = run->request;
    int64_t wall_ms = (request->wall_ms ?: run->toolchain->wall_ms) - run->compilation->used_ms;
    spec.fds = &records;
    spec.fd_count = 1;
    spec.limits = (struct sandbox_limits){
        .wall_ms = MAX(wall_ms, 1),
        .memory_bytes = request->memory_bytes ?: run->toolchain->memory_bytes,
        .file_bytes = RECORDS_BYTES,
        .folder_bytes = spec.policy == SANDBOX_COMPILER ? 512 * MIB : 0,
        .output_bytes = 1 * MIB,
        .processes = 64};
    AUTO_SANDBOX struct sandbox *box = NULL;
    if (!sandbox_start(&spec, &box, err)) {
        return false;
    }
    result->state = sandbox_wait(box, run->cancel_fd);
    run->compilation->used_ms += sandbox_used_ms(box);
    sandbox_take_output(box, &result->output);
    // Each program dies as a worker of its own did, if that was killed.
    bool killed = result->state.ending == SANDBOX_SIGNALLED &&
                  (result->state.code == SIGKILL || result->state.code == SIGTERM);
    if (killed && !sandbox_killed_for_memory(box)) {
        return error_set(err, ERROR_SYSTEM, "the compiler was killed from outside");
    }
    sandbox_free(&box);
    if (result->state.ending == SANDBOX_STARVED || result->state.ending == SANDBOX_BROKEN) {
        return error_set(err, result->state.ending == SANDBOX_STARVED ? ERROR_BUSY : ERROR_SYSTEM,
                         "cannot run Triton in its sandbox: %s", buffer_text(&result->output));
    }
    run->compilation->outcome = result->state.ending == SANDBOX_RUNNING      ? COMPILE_CANCELLED
                                : result->state.ending == SANDBOX_WALL_LIMIT ? COMPILE_TIME_LIMIT
                                : killed                                     ? COMPILE_MEMORY_LIMIT
                                                                             : COMPILE_DONE;
    return lseek(records, 0, SEEK_SET) == 0
               ? fd_read_all(records, &result->records, err)
               : error_errno(err, "cannot read the compiler's results");
}

// A traceback names its cause last.
static bool fail_with(const char *what, const struct buffer *output, struct error *err)
{
    return error_set(err, ERROR_SYSTEM, "%s: %s", what,
                     buffer_text(output) + (output->bytes - MIN(output->bytes, 600)));
}

// However else it ends, the kernels that it gave are of use, and the runner finds out the rest.
static bool rehearse(const struct run *run, struct triton_kernels *kernels, struct error *err)
{
    const struct compile_request *request = run->request;
    struct compilation *compilation = run->compilation;
    AUTO_JSON cJSON *job = cJSON_Parse(request->entry);
    json_add_integer(job, "workers", count_workers());
    json_add_integer(job, "most_kernels", SUBMISSION_MAX_MODULES);
    json_add_integer(job, "host_bytes", RUNNER_MEMORY_BYTES);
    AUTO_PYTHON_BOX struct python_box box = {0};
    CLEANUP(box_result_free) struct box_result result = {0};
    if (!python_box_make("rehearsal", job, request->source, request->source_bytes, &box, err) ||
        !run_box(run, box.spec, &result, err)) {
        return false;
    }
    if (compilation->outcome != COMPILE_DONE) {
        return true;
    }
    const cJSON *known = json_member(job, "kernels");
    triton_kernels_read(&result.records, known, SUBMISSION_MAX_MODULES - cJSON_GetArraySize(known),
                        kernels);
    if (!kernels->started) {
        return fail_with("Python cannot start Triton in its sandbox", &result.output, err);
    }
    // Its errors come last.
    size_t cut = result.output.bytes - MIN(result.output.bytes, MESSAGE_BYTES);
    const char *messages = buffer_text(&result.output) + cut;
    buffer_puts(&compilation->output, cut ? text_next_line(messages) : messages);
    if (result.state.ending == SANDBOX_EXITED && result.state.code == REHEARSAL_REJECTED &&
        strstr(messages, "error: ")) {
        compilation->outcome = COMPILE_REJECTED;
    }
    return true;
}

static bool run_ptxas(const struct run *run, const struct triton_kernels *kernels,
                      struct box_result *result, struct error *err)
{
    AUTO_FREE char *nvcc = string_copy(run->toolchain->nvcc);
    const char *tools = dirname(nvcc);
    AUTO_FREE char *architecture = string_format("sm_%s", run->request->architecture);
    AUTO_JSON cJSON *job = cJSON_CreateObject();
    json_add_text(job, "tools", tools);
    json_add_text(job, "architecture", architecture);
    json_add_integer(job, "workers", count_workers());
    cJSON_AddBoolToObject(job, "lists", run->request->device_code == DEVICE_CODE_LISTING);
    cJSON *list = cJSON_AddArrayToObject(job, "kernels");
    for (const struct triton_kernel *at = kernels->items; at < kernels->items + kernels->count;
         at++) {
        if (at->ptx) {
            cJSON *item = json_append_object(list);
            json_add_text(item, "ptx", at->ptx);
            cJSON_AddBoolToObject(item, "fuses",
                                  json_bool_or(at->metadata, "enable_fp_fusion", true));
        }
    }
    if (!list->child) {
        return true;
    }
    AUTO_PYTHON_BOX struct python_box box = {0};
    if (!python_box_make("assembler", job, "", 0, &box, err)) {
        return false;
    }
    box.spec.policy = SANDBOX_COMPILER;
    python_box_show(&box, tools);
    if (!run_box(run, box.spec, result, err)) {
        return false;
    }
    if (result->state.ending == SANDBOX_FOLDER_LIMIT || result->records.bytes == RECORDS_BYTES) {
        run->compilation->outcome = COMPILE_MEMORY_LIMIT;
    }
    return run->compilation->outcome != COMPILE_DONE ||
           (result->state.ending == SANDBOX_EXITED && result->state.code == 0) ||
           fail_with("cannot run ptxas", &result->output, err);
}

// "add" for a kernel's _Z3add16h…; any other function has a plain name.
static void list_names(const char *resources, struct buffer *names)
{
    for (const char *at = resources; (at = strstr(at, LISTING_FUNCTION_HEADING));) {
        at += strlen(LISTING_FUNCTION_HEADING);
        char *name = (char *)at;
        size_t bytes = text_starts_with(at, "_Z") ? strtoul(at + 2, &name, 10) : SIZE_MAX;
        buffer_printf(names, "%.*s\n", (int)MIN(bytes, strcspn(name, "\n")), name);
    }
}

static bool add_cubin(const char *base64, struct buffer *modules, struct error *err)
{
    size_t bytes = strlen(base64);
    AUTO_FREE unsigned char *cubin = memory_new(bytes + 1, 1);
    if (!bytes || sodium_base642bin(cubin, bytes, base64, bytes, NULL, &bytes, NULL,
                                    sodium_base64_VARIANT_ORIGINAL) != 0) {
        return error_set(err, ERROR_SYSTEM, "ptxas gave no cubin");
    }
    pieces_add(modules, cubin, bytes);
    return true;
}

static bool add_code(const struct run *run, const struct triton_kernel *kernel,
                     const cJSON *assembled, struct buffer listing[LISTING_PARTS],
                     struct error *err)
{
    struct buffer *modules = &run->compilation->device_code;
    if (run->request->device_code == DEVICE_CODE_LISTING) {
        const char *resources = json_string_or(assembled, "resources", "");
        buffer_puts(&listing[LISTING_RESOURCES], resources);
        list_names(resources, &listing[LISTING_NAMES]);
        buffer_puts(&listing[LISTING_PTX], kernel->ptx);
        buffer_puts(&listing[LISTING_SASS], json_string_or(assembled, "sass", ""));
    } else if (run->request->device_code == DEVICE_CODE_PTX) {
        pieces_add(modules, kernel->ptx, strlen(kernel->ptx));
    } else {
        return add_cubin(json_string_or(assembled, "cubin", ""), modules, err);
    }
    return true;
}

// `records` has a line for each kernel that has PTX.
static bool collect(const struct run *run, const struct triton_kernels *kernels,
                    const char *records, struct error *err)
{
    struct compilation *compilation = run->compilation;
    struct buffer listing[LISTING_PARTS] = {0};
    AUTO_JSON cJSON *table = cJSON_CreateObject();
    bool added = true;
    for (size_t i = 0; added && i < kernels->count; i++) {
        const struct triton_kernel *kernel = &kernels->items[i];
        AUTO_JSON cJSON *assembled = kernel->ptx ? triton_record_take(&records) : NULL;
        bool refused = json_member(assembled, "error");
        if (refused && !triton_metadata_fits(assembled)) {
            continue;
        }
        json_merge(cJSON_AddObjectToObject(table, kernel->name),
                   refused ? assembled : kernel->metadata);
        added = refused || !kernel->ptx || add_code(run, kernel, assembled, listing, err);
    }
    for (int i = 0; run->request->device_code == DEVICE_CODE_LISTING && i < LISTING_PARTS; i++) {
        buffer_append(&compilation->device_code, buffer_text(&listing[i]), listing[i].bytes + 1);
        buffer_free(&listing[i]);
    }
    AUTO_FREE char *text = json_print(table);
    buffer_puts(&compilation->library, text);
    return added;
}

bool triton_compile(const struct toolchain *toolchain, const struct compile_request *request,
                    int cancel_fd, struct compilation *compilation, struct error *err)
{
    *compilation = (struct compilation){0};
    struct run run = {toolchain, request, cancel_fd, compilation};
    CLEANUP(triton_kernels_free) struct triton_kernels kernels = {0};
    CLEANUP(box_result_free) struct box_result assembled = {0};
    bool ran =
        rehearse(&run, &kernels, err) &&
        (compilation->outcome != COMPILE_DONE || run_ptxas(&run, &kernels, &assembled, err)) &&
        (compilation->outcome != COMPILE_DONE ||
         collect(&run, &kernels, buffer_text(&assembled.records), err));
    if (!ran) {
        compilation_free(compilation);
    }
    return ran;
}
