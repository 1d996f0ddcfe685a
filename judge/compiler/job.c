#include "judge/compiler/job.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/compiler/driver.h"
#include "judge/compiler/source.h"

#define EXPORTS_FILE "warpjudge-exports"

// Stands in for the header that <cmath> takes its special functions from. Files rely on what that
// header includes, for std::min and std::numeric_limits, so that stays.
#define SPECIAL_FUNCTIONS_HEADER "bits/specfun.h"
static const char without_special_functions[] = "#include <bits/stl_algobase.h>\n"
                                                "#include <limits>\n"
                                                "#include <type_traits>\n";

// How their names start.
static const char *const special_functions[] = {
    "airy_",  "assoc_l", "beta",   "comp_ellint_", "conf_hyperg", "cyl_",         "ellint_",
    "expint", "hermite", "hyperg", "laguerre",     "legendre",    "riemann_zeta", "sph_",
};

// Looks for "] __device__" or "] __host__".
unsigned job_features_expected(const struct compile_request *request)
{
    const char *end = request->source + request->source_bytes;
    for (const char *c = request->source; c < end;) {
        if (*c++ == ']') {
            while (c < end && isblank((unsigned char)*c)) {
                c++;
            }
            if (end - c >= 8 && (memcmp(c, "__device", 8) == 0 || memcmp(c, "__host__", 8) == 0)) {
                return JOB_EXTENDED_LAMBDAS;
            }
        }
    }
    return 0;
}

unsigned job_features_missed(const char *output)
{
    unsigned features = strstr(output, "extended-lambda") ? JOB_EXTENDED_LAMBDAS : 0;
    // A launch from a kernel, or another call of the device's runtime.
    if (strstr(output, "requires separate compilation mode") ||
        strstr(output, "Unresolved extern function '__cudaCDP") ||
        strstr(output, "Unresolved extern function 'cuda")) {
        features |= JOB_RELOCATABLE;
    }
    for (size_t i = 0; i < ARRAY_COUNT(special_functions); i++) {
        // The front end puts a name in double quotes, and gcc in single ones.
        for (const char *quote = "\"'"; *quote; quote++) {
            AUTO_FREE char *mention = string_format("%c%s", *quote, special_functions[i]);
            features |= strstr(output, mention) ? JOB_SPECIAL_FUNCTIONS : 0;
        }
    }
    return features;
}

void job_free(struct job *job)
{
    for (size_t i = 0; i < job->paths.count; i++) {
        close(job->files[i].fd);
    }
    words_free(&job->arguments);
    words_free(&job->paths);
    buffer_free(&job->description);
    free(TAKE(job->files));
}

static bool add_file(struct job *job, const char *name, const char *text, size_t bytes,
                     struct error *err)
{
    int fd;
    if (!memfd_from("source", text, bytes, &fd, err)) {
        return false;
    }
    size_t index = job->paths.count;
    words_add(&job->paths, name);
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
                          const struct compile_request *request, unsigned features)
{
    struct words *words = &job->arguments;
    static const char *const kinds[] = {[DEVICE_CODE_CUBIN] = "cubin",
                                        [DEVICE_CODE_PRELUDE] = "prelude",
                                        [DEVICE_CODE_PTX] = "ptx",
                                        [DEVICE_CODE_LISTING] = "listing"};
    words_add(words, kinds[request->device_code], toolchain->nvcc, "-O3", "-shared", "-cudart",
              "none", "-cudadevrt", "none", "-I.", "--expt-relaxed-constexpr",
              "-Wno-deprecated-gpu-targets", request->debug ? "-G" : "-lineinfo");
    words_add(words, "-Xcompiler", "-fPIC,-ffunction-sections,-fdata-sections", "-Xlinker",
              ("--gc-sections,--version-script=" EXPORTS_FILE));
    words_printf(words, "-gencode=arch=compute_%s,code=sm_%s", request->architecture,
                 request->architecture);
    if (features & JOB_EXTENDED_LAMBDAS) {
        words_add(words, "--extended-lambda");
    }
    if (features & JOB_RELOCATABLE) {
        words_add(words, "-rdc=true", "--no-device-link");
    }
    for (size_t i = 0; i < ARRAY_COUNT(toolchain->cutlass.folders); i++) {
        if (toolchain->cutlass.folders[i][0]) {
            words_add(words, "-isystem", toolchain->cutlass.folders[i]);
        }
    }
    if (request->fast_math) {
        words_add(words, "--use_fast_math");
    }
    words_add(words, DRIVER_SOURCE, "-o", DRIVER_LIBRARY);
    for (size_t i = 0; i < words->count; i++) {
        buffer_append(&job->description, words->items[i], strlen(words->items[i]) + 1);
    }
}

bool job_make(const struct toolchain *toolchain, const struct compile_request *request,
              unsigned features, struct job *job, struct error *err)
{
    add_arguments(job, toolchain, request, features);
    return add_files(job, request, err) &&
           ((features & JOB_SPECIAL_FUNCTIONS) ||
            add_file(job, SPECIAL_FUNCTIONS_HEADER, without_special_functions,
                     strlen(without_special_functions), err));
}
