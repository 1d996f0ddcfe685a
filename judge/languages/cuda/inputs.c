#include "judge/languages/cuda/inputs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/file.h"
#include "base/memory.h"
#include "judge/languages/cuda/source.h"
#include "judge/wire/compiler.h"
#include "protocol/nvcc_options.h"

#define EXPORTS_FILE "warpjudge-exports"

// Stands in for the header that <cmath> takes its special functions from. Files rely on what that
// header includes, for std::min and std::numeric_limits, so that stays.
#define SPECIAL_FUNCTIONS_HEADER "bits/specfun.h"
static const char without_special_functions[] = "#include <bits/stl_algobase.h>\n"
                                                "#include <limits>\n"
                                                "#include <type_traits>\n";

#define MATH_CALLS_HEADER "bits/mathcalls.h"
EMBED(without_c23_functions, "host/glibc/" MATH_CALLS_HEADER);

// How the special functions' names start.
static const char *const special_functions[] = {
    "airy_",  "assoc_l", "beta",   "comp_ellint_", "conf_hyperg", "cyl_",         "ellint_",
    "expint", "hermite", "hyperg", "laguerre",     "legendre",    "riemann_zeta", "sph_",
};

// Looks for "] __device__" or "] __host__".
unsigned inputs_features_expected(const struct compile_request *request)
{
    const char *end = request->source + request->source_bytes;
    for (const char *c = request->source; c < end;) {
        if (*c++ == ']') {
            while (c < end && isblank((unsigned char)*c)) {
                c++;
            }
            if (end - c >= 8 && (memcmp(c, "__device", 8) == 0 || memcmp(c, "__host__", 8) == 0)) {
                return FEATURE_EXTENDED_LAMBDAS;
            }
        }
    }
    return 0;
}

unsigned inputs_features_missed(const char *output)
{
    unsigned features = strstr(output, "extended-lambda") ? FEATURE_EXTENDED_LAMBDAS : 0;
    // A launch from a kernel, or another call of the device's runtime.
    if (strstr(output, "requires separate compilation mode") ||
        strstr(output, "Unresolved extern function '__cudaCDP") ||
        strstr(output, "Unresolved extern function 'cuda")) {
        features |= FEATURE_RELOCATABLE;
    }
    for (size_t i = 0; i < ARRAY_COUNT(special_functions); i++) {
        // The front end puts a name in double quotes, and gcc in single ones.
        for (const char *quote = "\"'"; *quote; quote++) {
            AUTO_FREE char *mention = string_format("%c%s", *quote, special_functions[i]);
            features |= strstr(output, mention) ? FEATURE_SPECIAL_FUNCTIONS : 0;
        }
    }
    return features;
}

void inputs_free(struct compile_inputs *inputs)
{
    for (size_t i = 0; i < inputs->paths.count; i++) {
        close(inputs->files[i].fd);
    }
    words_free(&inputs->arguments);
    words_free(&inputs->paths);
    buffer_free(&inputs->description);
    free(TAKE(inputs->files));
}

static bool add_file(struct compile_inputs *inputs, const char *name, const char *text,
                     size_t bytes, struct error *err)
{
    int fd;
    if (!memfd_from("source", text, bytes, &fd, err)) {
        return false;
    }
    size_t index = inputs->paths.count;
    words_add(&inputs->paths, name);
    inputs->files = memory_resize(inputs->files, index + 1, sizeof *inputs->files);
    inputs->files[index] = (struct sandbox_file){inputs->paths.items[index], fd};
    buffer_printf(&inputs->description, "%s %zu\n", name, bytes);
    buffer_append(&inputs->description, text, bytes);
    return true;
}

static bool add_files(struct compile_inputs *inputs, const struct compile_request *request,
                      struct error *err)
{
    bool has_solve_h = false;
    for (size_t i = 0; i < request->header_count; i++) {
        const struct compile_header *header = &request->headers[i];
        has_solve_h |= strcmp(header->name, "solve.h") == 0;
        if (!add_file(inputs, header->name, header->text, strlen(header->text), err)) {
            return false;
        }
    }
    static const char exports[] = "{ global: " COMPILER_ENTRY_SYMBOL "; local: *; };\n";
    AUTO_BUFFER struct buffer unit = {0};
    source_assemble(request, &unit);
    return (has_solve_h || add_file(inputs, "solve.h", "", 0, err)) &&
           (!request->forbids_cub_and_thrust ||
            add_file(inputs, COMPILER_BOX_NO_LIBRARIES, "", 0, err)) &&
           add_file(inputs, EXPORTS_FILE, exports, strlen(exports), err) &&
           add_file(inputs, COMPILER_BOX_SOURCE, unit.data, unit.bytes, err);
}

static void add_arguments(struct compile_inputs *inputs, const struct toolchain *toolchain,
                          const struct compile_request *request, unsigned features)
{
    struct words *words = &inputs->arguments;
    static const char *const kinds[] = {[DEVICE_CODE_CUBIN] = "cubin",
                                        [DEVICE_CODE_PRELUDE] = "prelude",
                                        [DEVICE_CODE_PTX] = "ptx",
                                        [DEVICE_CODE_LISTING] = "listing"};
    words_add(words, kinds[request->device_code], toolchain->nvcc, "-O3", "-shared", "-cudart",
              "none", "-cudadevrt", "none", "-I.", "--expt-relaxed-constexpr",
              "-Wno-deprecated-gpu-targets", request->debug ? "-G" : "-lineinfo");
    words_add(words, "-ccbin", toolchain->host_compiler);
    words_add(words, "-Xcompiler", "-fPIC,-ffunction-sections,-fdata-sections", "-Xlinker",
              ("--gc-sections,--version-script=" EXPORTS_FILE));
    words_printf(words, "-gencode=arch=compute_%s,code=sm_%s", request->architecture,
                 request->architecture);
    if (features & FEATURE_EXTENDED_LAMBDAS) {
        words_add(words, "--extended-lambda");
    }
    if (features & FEATURE_RELOCATABLE) {
        words_add(words, "-rdc=true", "--no-device-link");
    }
    for (size_t i = 0; i < ARRAY_COUNT(toolchain->cutlass.folders); i++) {
        if (toolchain->cutlass.folders[i][0]) {
            words_add(words, "-isystem", toolchain->cutlass.folders[i]);
        }
    }
    AUTO_WORDS struct words chosen = {0};
    // compiler_run has refused a bad one.
    (void)!nvcc_options_read(request->source, request->source_bytes, &chosen, &(int){0},
                             &(struct error){0});
    words_add_list(words, (const char *const *)chosen.items);
    if (request->fast_math) {
        words_add(words, "--use_fast_math");
    }
    words_add(words, COMPILER_BOX_SOURCE, "-o", COMPILER_BOX_LIBRARY);
    for (size_t i = 0; i < words->count; i++) {
        buffer_append(&inputs->description, words->items[i], strlen(words->items[i]) + 1);
    }
}

bool inputs_make(const struct toolchain *toolchain, const struct compile_request *request,
                 unsigned features, struct compile_inputs *inputs, struct error *err)
{
    add_arguments(inputs, toolchain, request, features);
    return add_files(inputs, request, err) &&
           (!toolchain->clashes_with_glibc ||
            add_file(inputs, MATH_CALLS_HEADER, without_c23_functions,
                     strlen(without_c23_functions), err)) &&
           ((features & FEATURE_SPECIAL_FUNCTIONS) ||
            add_file(inputs, SPECIAL_FUNCTIONS_HEADER, without_special_functions,
                     strlen(without_special_functions), err));
}
