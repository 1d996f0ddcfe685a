#include "judge/languages/cuda/compiler.h"

#include <glob.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/languages/cuda/cache.h"
#include "judge/languages/cuda/inputs.h"
#include "judge/wire/compiler.h"
#include "protocol/nvcc_options.h"

#define MESSAGE_BYTES (16 * KIB)
#define RESULT_BYTES (64 * MIB)
// Where malloc looks before it asks for huge pages.
#define HUGE_PAGE_SETTINGS "/sys/kernel/mm/transparent_hugepage"

// One request, which may take several builds.
struct run {
    const struct toolchain *toolchain;
    const struct compile_request *request;
    int cancel_fd;
    int64_t left_ms; // of own time
    size_t memory_bytes;
};

// Never a whole root: it may be /usr, or a conda environment with anything in it.
static void add_parts(const char *root, const char *pattern, struct words *folders)
{
    AUTO_FREE char *whole = string_format("%s/%s", root, pattern);
    glob_t found;
    if (glob(whole, GLOB_BRACE, NULL, &found) == 0) {
        words_add_list(folders, (const char *const *)found.gl_pathv);
    }
    globfree(&found);
}

static void list_toolkit_folders(const struct toolchain *toolchain, struct words *folders)
{
    add_parts(toolchain->root, "{bin,include,lib,nvvm,targets}", folders);
    if (strcmp(toolchain->host_compiler_root, "/usr") != 0) {
        add_parts(toolchain->host_compiler_root, "{bin,include,lib,lib64,libexec,*-linux-gnu}",
                  folders);
    }
    for (size_t i = 0; i < ARRAY_COUNT(toolchain->cutlass.folders); i++) {
        if (toolchain->cutlass.folders[i][0]) {
            words_add(folders, toolchain->cutlass.folders[i]);
        }
    }
}

// The source chooses the words of what is indented, of a diagnostic, of a directive such as #error,
// and of the name of a header that is missing.
static bool may_quote_source(const char *line)
{
    return *line == ' ' || strstr(line, "): error") || strstr(line, "): warning") ||
           strchr(line, '#') || strstr(line, "No such file");
}

// The tools fail alike whatever the cause, so only their words tell. `signs` ends with NULL.
static bool tools_say(const char *output, const char *const *signs)
{
    AUTO_FREE char *lines = string_copy(output);
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        bool about_source = may_quote_source(line);
        for (size_t i = 0; !about_source && signs[i]; i++) {
            if (strcasestr(line, signs[i])) {
                return true;
            }
        }
    }
    return false;
}

static bool ran_out_of_room(const char *output)
{
    static const char *const signs[] = {
        "out of memory",
        "memory exhausted",
        "std::bad_alloc",
        "Memory allocation fail",
        "File size limit exceeded",
        "No space left",
        "File too large",
        NULL,
    };
    return tools_say(output, signs);
}

// NVIDIA's front end catches SIGTERM, and says what it says when it gives up on a source, but with
// no count of errors.
static bool front_end_was_stopped(const char *output)
{
    return strstr(output, "\nCompilation terminated.\n") &&
           !tools_say(output, (const char *const[]){" detected in the compilation", NULL});
}

// gcc outlives a program of its own that is killed, and ends as if the source were at fault.
static bool was_killed(struct sandbox_state state, const char *output)
{
    static const char *const signs[] = {
        "Killed signal terminated program", "Terminated signal terminated program",
        "terminated with signal 9", "terminated with signal 15", NULL};
    return state.ending == SANDBOX_EXITED &&
           (state.code == COMPILER_BOX_KILLED ||
            (state.code == COMPILER_BOX_REJECTED &&
             (tools_say(output, signs) || front_end_was_stopped(output))));
}

// Only under Landlock does the box's folder lie on the host's disk.
static bool disk_is_full(struct sandbox_state state, const char *output)
{
    struct sandbox_choice choice;
    return state.ending == SANDBOX_EXITED && state.code == COMPILER_BOX_REJECTED &&
           tools_say(output, (const char *const[]){"No space left", "quota exceeded", NULL}) &&
           sandbox_choose(&choice, &(struct error){0}) && choice.back_end == SANDBOX_LANDLOCK;
}

// The tools' summaries name the file that they were given, not the one in its #line.
static void take_messages(struct sandbox *box, const char *file_name, struct buffer *into)
{
    AUTO_BUFFER struct buffer output = {0};
    sandbox_take_output(box, &output);
    const char *rest = buffer_text(&output);
    for (const char *name; (name = strstr(rest, COMPILER_BOX_SOURCE));
         rest = name + strlen(COMPILER_BOX_SOURCE)) {
        buffer_printf(into, "%.*s%s", (int)(name - rest), rest, file_name);
    }
    buffer_puts(into, rest);
}

// Where warnings would push the first error past the cut, they are dropped instead.
static void keep_messages(const struct buffer *all, struct buffer *kept)
{
    const char *text = buffer_text(all);
    const char *error = strstr(text, "error: ");
    const char *start = text;
    if (error && all->bytes > MESSAGE_BYTES && (size_t)(error - text) > MESSAGE_BYTES / 2) {
        const char *newline = memrchr(text, '\n', error - text);
        start = newline ? newline + 1 : error;
    }
    size_t bytes = all->bytes - (start - text);
    buffer_append(kept, start, bytes < MESSAGE_BYTES ? bytes : MESSAGE_BYTES);
}

static bool read_result(int fd, struct buffer *into, struct error *err)
{
    into->limit_bytes = RESULT_BYTES;
    if (lseek(fd, 0, SEEK_SET) != 0) {
        return error_errno(err, "cannot read the compiler's result");
    }
    return fd_read_all(fd, into, err) &&
           (into->bytes || error_set(err, ERROR_SYSTEM, "the compiler's result is empty"));
}

static bool read_results(const int *fds, struct compilation *compilation, struct error *err)
{
    if (read_result(fds[0], &compilation->library, err) &&
        read_result(fds[1], &compilation->device_code, err)) {
        compilation->outcome = COMPILE_DONE;
        return true;
    }
    compilation->outcome = COMPILE_MEMORY_LIMIT;
    buffer_free(&compilation->library);
    buffer_free(&compilation->device_code);
    return err->kind == ERROR_TOO_LARGE;
}

static bool conclude(struct sandbox_state state, const char *output, const int *fds,
                     struct compilation *compilation, struct error *err)
{
    bool exited = state.ending == SANDBOX_EXITED;
    if (exited && state.code == COMPILER_BOX_DONE) {
        return read_results(fds, compilation, err);
    }
    if (exited && state.code == COMPILER_BOX_REJECTED) {
        compilation->outcome = ran_out_of_room(output) ? COMPILE_MEMORY_LIMIT : COMPILE_REJECTED;
    } else if ((exited && state.code == COMPILER_BOX_OUT_OF_ROOM) ||
               state.ending == SANDBOX_FOLDER_LIMIT) {
        compilation->outcome = COMPILE_MEMORY_LIMIT;
    } else if (state.ending == SANDBOX_WALL_LIMIT) {
        compilation->outcome = COMPILE_TIME_LIMIT;
    } else if (state.ending == SANDBOX_RUNNING) {
        compilation->outcome = COMPILE_CANCELLED;
    } else {
        return error_set(err, state.ending == SANDBOX_STARVED ? ERROR_BUSY : ERROR_SYSTEM,
                         "cannot run the compiler in its sandbox: %s", output);
    }
    return true;
}

// Any kind of device code shares a prelude, and any other option has its own, or none.
static char *prelude_path(const struct toolchain *toolchain, const struct compile_inputs *inputs)
{
    AUTO_BUFFER struct buffer options = {0};
    for (size_t i = 1; i < inputs->arguments.count; i++) {
        buffer_printf(&options, "%s\n", inputs->arguments.items[i]);
    }
    return cache_path(toolchain, &options);
}

static bool build(struct run *run, const struct compile_inputs *inputs, struct buffer *output,
                  struct compilation *compilation, struct error *err)
{
    AUTO_CLOSE int library = memfd_create("library", MFD_CLOEXEC);
    AUTO_CLOSE int device_code = memfd_create("device code", MFD_CLOEXEC);
    AUTO_FREE char *path = prelude_path(run->toolchain, inputs);
    AUTO_CLOSE int prelude = cache_open(path);
    prelude = prelude < 0 ? memfd_create("no prelude", MFD_CLOEXEC) : prelude;
    if (library < 0 || device_code < 0 || prelude < 0) {
        return error_errno(err, "cannot make files for the compiler's results");
    }
    AUTO_WORDS struct words folders = {0};
    list_toolkit_folders(run->toolchain, &folders);
    if (access(HUGE_PAGE_SETTINGS, F_OK) == 0) {
        words_add(&folders, HUGE_PAGE_SETTINGS);
    }
    const int fds[] = {library, device_code, prelude};
    struct sandbox_spec spec = {
        .policy = SANDBOX_COMPILER,
        .helper = COMPILER_BOX_HELPER,
        .arguments = (const char *const *)inputs->arguments.items,
        // Huge pages spare cudafe++ 40,000 page faults.
        .environment = (const char *const[]){"PATH=/usr/bin:/bin",
                                             "GLIBC_TUNABLES=glibc.malloc.hugetlb=1", NULL},
        .visible = (const char *const *)folders.items,
        .files = inputs->files,
        .file_count = inputs->paths.count,
        .fds = fds,
        .fd_count = ARRAY_COUNT(fds),
        .limits = {.wall_ms = MAX(run->left_ms, 1),
                   .memory_bytes = run->memory_bytes,
                   .file_bytes = 256 * MIB,
                   .folder_bytes = 512 * MIB,
                   .output_bytes = 16 * MIB,
                   .processes = 64},
    };
    AUTO_SANDBOX struct sandbox *box = NULL;
    if (!sandbox_start(&spec, &box, err)) {
        return false;
    }
    struct sandbox_state state = sandbox_wait(box, run->cancel_fd);
    run->left_ms -= sandbox_used_ms(box);
    take_messages(box, run->request->file_name, output);
    keep_messages(output, &compilation->output);
    if (was_killed(state, buffer_text(output))) {
        compilation->outcome = COMPILE_MEMORY_LIMIT;
        return sandbox_killed_for_memory(box) ||
               error_set(err, ERROR_SYSTEM, "the compiler was killed from outside");
    }
    if (disk_is_full(state, buffer_text(output))) {
        return error_set(err, ERROR_SYSTEM, "the disk of the compiler's folder is full");
    }
    return conclude(state, buffer_text(output), fds, compilation, err);
}

// Builds again, with more features, for as long as a failure may be for lack of one.
static bool build_as_needed(struct run *run, unsigned features, struct compile_inputs *inputs,
                            struct compilation *compilation, struct error *err)
{
    for (;;) {
        AUTO_BUFFER struct buffer output = {0};
        if (!build(run, inputs, &output, compilation, err)) {
            return false;
        }
        unsigned missed = inputs_features_missed(buffer_text(&output)) & ~features;
        if (compilation->outcome != COMPILE_REJECTED || !missed) {
            return true;
        }
        features |= missed;
        compilation_free(compilation);
        inputs_free(inputs);
        if (!inputs_make(run->toolchain, run->request, features, inputs, err)) {
            return false;
        }
    }
}

// Rejects a bad one in the compiler's own manner, so that the error lands on its line.
static bool check_options(const struct compile_request *request, struct compilation *compilation)
{
    AUTO_WORDS struct words options = {0};
    int line = 0;
    struct error why;
    if (nvcc_options_read(request->source, request->source_bytes, &options, &line, &why)) {
        return true;
    }
    compilation->outcome = COMPILE_REJECTED;
    buffer_printf(&compilation->output, "%s(%d): error: %s\n", request->file_name, line,
                  why.message);
    return false;
}

bool compiler_run(const struct toolchain *toolchain, const struct compile_request *request,
                  int cancel_fd, struct compilation *compilation, struct error *err)
{
    *compilation = (struct compilation){0};
    if (!check_options(request, compilation)) {
        return true;
    }
    struct run run = {
        .toolchain = toolchain,
        .request = request,
        .cancel_fd = cancel_fd,
        .left_ms = request->wall_ms ? request->wall_ms : toolchain->wall_ms,
        .memory_bytes = request->memory_bytes ? request->memory_bytes : toolchain->memory_bytes,
    };
    unsigned features = inputs_features_expected(request);
    CLEANUP(inputs_free) struct compile_inputs inputs = {0};
    if (!inputs_make(toolchain, request, features, &inputs, err)) {
        return false;
    }
    AUTO_FREE char *kept = request->keep ? cache_path(toolchain, &inputs.description) : NULL;
    if (kept && cache_load(kept, compilation)) {
        return true;
    }
    if (!build_as_needed(&run, features, &inputs, compilation, err)) {
        compilation_free(compilation);
        return false;
    }
    if (kept && compilation->outcome == COMPILE_DONE) {
        cache_store(kept, compilation);
    }
    return true;
}

void compiler_prepare(const struct toolchain *toolchain, const char *architecture)
{
    static const char source[] = "int warpjudge_first;";
    struct compile_request request = {.file_name = COMPILER_BOX_PRELUDE_SOURCE,
                                      .source = source,
                                      .source_bytes = strlen(source),
                                      .entry = "",
                                      .architecture = architecture,
                                      .device_code = DEVICE_CODE_PRELUDE};
    CLEANUP(inputs_free) struct compile_inputs inputs = {0};
    struct error ignored;
    if (!inputs_make(toolchain, &request, 0, &inputs, &ignored)) {
        return;
    }
    AUTO_FREE char *path = prelude_path(toolchain, &inputs);
    AUTO_CLOSE int present = cache_open(path);
    CLEANUP(compilation_free) struct compilation made = {0};
    if (present < 0 && cache_is_writable() &&
        compiler_run(toolchain, &request, -1, &made, &ignored) && made.outcome == COMPILE_DONE) {
        cache_write(path, &made.device_code);
    }
}

void compilation_free(struct compilation *compilation)
{
    buffer_free(&compilation->library);
    buffer_free(&compilation->device_code);
    buffer_free(&compilation->output);
}
