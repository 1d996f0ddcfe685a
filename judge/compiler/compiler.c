#include "judge/compiler/compiler.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/compiler/cache.h"
#include "judge/compiler/driver.h"
#include "judge/compiler/source.h"
#include "sandbox/sandbox.h"

#define MESSAGE_BYTES (16 * KIB)
#define RESULT_BYTES (64 * MIB)
#define EXPORTS_FILE "warpjudge-exports"

static const struct sandbox_limits limits = {
    .wall_ms = COMPILE_WALL_MS,
    .memory_bytes = COMPILE_MEMORY_BYTES,
    .file_bytes = 256 * MIB,
    .output_bytes = 4 * MIB,
    .processes = 64,
};

// All that goes into the box.
struct job {
    struct words arguments;
    struct words paths;
    struct sandbox_file *files;
    struct buffer description; // of the arguments and files, without ambiguity
};

static void job_free(struct job *job)
{
    for (size_t i = 0; i < job->paths.count; i++) {
        close(job->files[i].fd);
    }
    free(job->files);
    words_free(&job->arguments);
    words_free(&job->paths);
    buffer_free(&job->description);
}

static bool add_file(struct job *job, const char *name, const char *text, size_t bytes,
                     struct error *err)
{
    int fd;
    if (!memfd_from("source", text, bytes, &fd, err)) {
        return false;
    }
    size_t index = job->paths.count;
    words_printf(&job->paths, "/tmp/%s", name);
    job->files = memory_resize(job->files, index + 1, sizeof *job->files);
    job->files[index] = (struct sandbox_file){job->paths.items[index], fd};
    buffer_printf(&job->description, "%s %zu\n", name, bytes);
    buffer_append(&job->description, text, bytes);
    return true;
}

static bool add_files(struct job *job, const struct compile_request *request, struct error *err)
{
    bool has_solve_h = false;
    for (size_t i = 0; i < request->header_count; i++) {
        const struct compile_header *header = &request->headers[i];
        has_solve_h |= strcmp(header->name, "solve.h") == 0;
        if (!add_file(job, header->name, header->text, strlen(header->text), err)) {
            return false;
        }
    }
    static const char exports[] = "{ global: " COMPILER_ENTRY_SYMBOL "; local: *; };\n";
    AUTO_BUFFER struct buffer unit = {0};
    source_assemble(request, &unit);
    return (has_solve_h || add_file(job, "solve.h", "", 0, err)) &&
           add_file(job, EXPORTS_FILE, exports, strlen(exports), err) &&
           add_file(job, DRIVER_SOURCE, unit.data, unit.bytes, err);
}

static void add_arguments(struct job *job, const struct toolchain *toolchain,
                          const struct compile_request *request)
{
    struct words *words = &job->arguments;
    words_add(words, request->device_code == DEVICE_CODE_PTX ? "ptx" : "cubin", toolchain->nvcc,
              "--keep", "-O3", "-shared", "-cudart", "none", "-cudadevrt", "none", "-I.",
              "--expt-relaxed-constexpr", "--extended-lambda", "-Wno-deprecated-gpu-targets",
              request->debug ? "-G" : "-lineinfo");
    words_add(words, "-Xcompiler", "-fPIC,-ffunction-sections,-fdata-sections", "-Xlinker",
              ("--gc-sections,--version-script=" EXPORTS_FILE));
    words_printf(words, "-gencode=arch=compute_%s,code=sm_%s", request->architecture,
                 request->architecture);
    if (request->fast_math) {
        words_add(words, "--use_fast_math");
    }
    words_add(words, DRIVER_SOURCE, "-o", DRIVER_LIBRARY);
    for (size_t i = 0; i < words->count; i++) {
        buffer_append(&job->description, words->items[i], strlen(words->items[i]) + 1);
    }
}

// Never the whole toolkit: its folder may be /usr, or a conda environment with anything in it.
static void list_toolkit_folders(const struct toolchain *toolchain, struct words *folders)
{
    static const char *const names[] = {"bin", "include", "lib", "nvvm", "targets"};
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        AUTO_FREE char *folder = string_format("%s/%s", toolchain->root, names[i]);
        if (access(folder, F_OK) == 0) {
            words_add(folders, folder);
        }
    }
}

// The tools fail alike whatever the cause, so only their words tell. Quoted source is indented.
static bool ran_out_of_room(const char *output)
{
    static const char *const signs[] = {
        "out of memory",          "memory exhausted",         "bad_alloc",
        "Memory allocation fail", "File size limit exceeded", "No space left",
        "File too large",
    };
    AUTO_FREE char *lines = string_copy(output);
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        for (size_t i = 0; *line != ' ' && i < ARRAY_COUNT(signs); i++) {
            if (strcasestr(line, signs[i])) {
                return true;
            }
        }
    }
    return false;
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
    if (exited && state.code == DRIVER_DONE) {
        return read_results(fds, compilation, err);
    }
    if (exited && state.code == DRIVER_REJECTED) {
        compilation->outcome = ran_out_of_room(output) ? COMPILE_MEMORY_LIMIT : COMPILE_REJECTED;
    } else if (state.ending == SANDBOX_OUTPUT_LIMIT) {
        compilation->outcome = COMPILE_REJECTED;
    } else if (state.ending == SANDBOX_WALL_LIMIT) {
        compilation->outcome = COMPILE_TIME_LIMIT;
    } else if (state.ending == SANDBOX_RUNNING) {
        compilation->outcome = COMPILE_CANCELLED;
    } else {
        return error_set(err, ERROR_SYSTEM, "cannot run the compiler in its sandbox: %s", output);
    }
    return true;
}

static bool compile_boxed(const struct toolchain *toolchain, const struct job *job, int cancel_fd,
                          struct compilation *compilation, struct error *err)
{
    AUTO_CLOSE int library = memfd_create("library", MFD_CLOEXEC);
    AUTO_CLOSE int device_code = memfd_create("device code", MFD_CLOEXEC);
    if (library < 0 || device_code < 0) {
        return error_errno(err, "cannot make files for the compiler's results");
    }
    AUTO_WORDS struct words folders = {0};
    list_toolkit_folders(toolchain, &folders);
    const int fds[] = {library, device_code};
    struct sandbox_spec spec = {
        .policy = SANDBOX_COMPILER,
        .helper = DRIVER_HELPER,
        .arguments = (const char *const *)job->arguments.items,
        .environment = (const char *const[]){"PATH=/usr/bin:/bin", NULL},
        .visible = (const char *const *)folders.items,
        .files = job->files,
        .file_count = job->paths.count,
        .fds = fds,
        .fd_count = ARRAY_COUNT(fds),
        .limits = limits,
    };
    AUTO_SANDBOX struct sandbox *box = NULL;
    if (!sandbox_start(&spec, &box, err)) {
        return false;
    }
    struct sandbox_state state = sandbox_wait(box, cancel_fd);
    AUTO_BUFFER struct buffer output = {0};
    sandbox_take_output(box, &output);
    keep_messages(&output, &compilation->output);
    return conclude(state, buffer_text(&output), fds, compilation, err);
}

bool compiler_run(const struct toolchain *toolchain, const struct compile_request *request,
                  int cancel_fd, struct compilation *compilation, struct error *err)
{
    *compilation = (struct compilation){0};
    CLEANUP(job_free) struct job job = {0};
    add_arguments(&job, toolchain, request);
    if (!add_files(&job, request, err)) {
        return false;
    }
    AUTO_FREE char *kept = request->keep ? cache_path(toolchain, &job.description) : NULL;
    if (kept && cache_load(kept, compilation)) {
        return true;
    }
    if (!compile_boxed(toolchain, &job, cancel_fd, compilation, err)) {
        compilation_free(compilation);
        return false;
    }
    if (kept && compilation->outcome == COMPILE_DONE) {
        cache_store(kept, compilation);
    }
    return true;
}

void compilation_free(struct compilation *compilation)
{
    buffer_free(&compilation->library);
    buffer_free(&compilation->device_code);
    buffer_free(&compilation->output);
}
