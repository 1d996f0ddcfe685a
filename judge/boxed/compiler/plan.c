#include "judge/boxed/compiler/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/wire/compiler.h"

#define LISTED "#$ "
#define WRITES(suffix) "-o \"" COMPILER_BOX_STEM suffix "\""

enum role {
    HOST_TEXT,
    HOST_SPLIT,
    DEVICE_TEXT,
    PTX,
    CUBIN,
    OBJECT,
    LINK,
    ROLE_COUNT
};

static const struct {
    const char *mark;
    unsigned needs; // roles
} roles[ROLE_COUNT] = {
    [HOST_TEXT] = {WRITES(".cpp4.ii"), 0},   [HOST_SPLIT] = {"cudafe++ ", 1 << HOST_TEXT},
    [DEVICE_TEXT] = {WRITES(".cpp1.ii"), 0}, [PTX] = {WRITES(".ptx"), 1 << DEVICE_TEXT},
    [CUBIN] = {WRITES(".cubin"), 1 << PTX},  [OBJECT] = {WRITES(".o"), 1 << HOST_SPLIT | 1 << PTX},
    [LINK] = {WRITES(".so"), 1 << OBJECT},
};

// Two files tie the steps together, and both can be written ahead.
static const struct {
    const char *name;
    const char *text;
} given_files[] = {
    // Both front ends put this in the names of what has internal linkage. One would make it up.
    {COMPILER_BOX_STEM ".module_id", "_warpjudge"},
    // The device code, for the library to register. The executor gets it from us instead.
    {COMPILER_BOX_STEM ".fatbin.c", "#include \"fatbinary_section.h\"\n"
                                    "static const unsigned long long __fatbinNothing[2] = {0};\n"
                                    "static const __fatBinC_Wrapper_t __fatDeviceText =\n"
                                    "    {FATBINC_MAGIC, FATBINC_VERSION, __fatbinNothing, 0};\n"
                                    "#define __fatbinwrap_warpjudge __fatDeviceText\n"},
};

static void blank_out(char *command, const char *option)
{
    char *found = strstr(command, option);
    if (found) {
        memset(found, ' ', strlen(option));
    }
}

static enum role role_of(const char *command)
{
    enum role role = 0;
    while (role < ROLE_COUNT && !strstr(command, roles[role].mark)) {
        role++;
    }
    return role;
}

// Relocatable code is linked with the device's runtime, which is in one of two places.
static char *with_device_link(const char *ptxas)
{
    const char *architecture = strstr(ptxas, "-arch=");
    BUG_UNLESS(architecture);
    return string_format("%s && mv " COMPILER_BOX_STEM ".cubin unlinked.cubin && "
                         "eval nvlink %.*s $LIBRARIES '-L\"$TOP/lib\"' -lcudadevrt unlinked.cubin "
                         "-o " COMPILER_BOX_STEM ".cubin",
                         ptxas, (int)strcspn(architecture, " "), architecture);
}

// GNU ld spends most of a small link on libstdc++'s symbols, and gold takes a third as long. Where
// gold is missing or has anything to say, the link is done as nvcc would do it.
static char *with_quick_link(const char *link)
{
    return string_format("%s -fuse-ld=gold -Wl,--fatal-warnings >/dev/null 2>&1 || %s", link, link);
}

// A step that a later toolkit may add waits for all before it, and all after it wait for it.
static void add_step(struct plan *plan, char *command)
{
    enum role role = role_of(command);
    unsigned after = 0;
    for (size_t i = 0; i < plan->count; i++) {
        enum role earlier = role_of(plan->steps[i].command);
        if (role == ROLE_COUNT || earlier == ROLE_COUNT || (roles[role].needs & 1U << earlier)) {
            after |= 1U << i;
        }
    }
    blank_out(command, "--gen_module_id_file");
    if (role == CUBIN && strstr(command, "--compile-only")) {
        command = with_device_link(command);
    } else if (role == LINK) {
        command = with_quick_link(command);
    }
    const char *preprocessed = role == HOST_TEXT     ? COMPILER_BOX_STEM ".cpp4.ii"
                               : role == DEVICE_TEXT ? COMPILER_BOX_STEM ".cpp1.ii"
                                                     : NULL;
    plan->steps[plan->count++] =
        (struct plan_step){command, after, role == PTX, role == OBJECT, preprocessed};
}

bool plan_make(char *listing, struct plan *plan, struct error *err)
{
    plan->count = 0;
    for (char *line; (line = strsep(&listing, "\n"));) {
        if (strncmp(line, LISTED, strlen(LISTED)) != 0 || strstr(line, "--embedded-fatbin")) {
            continue;
        }
        line += strlen(LISTED);
        if (line[strcspn(line, "= ")] == '=') {
            putenv(line);
        } else if (plan->count < PLAN_MAX_STEPS) {
            add_step(plan, line);
        } else {
            return error_set(err, ERROR_SYSTEM, "nvcc lists more than %d steps", PLAN_MAX_STEPS);
        }
    }
    for (size_t i = 0; i < ARRAY_COUNT(given_files); i++) {
        const char *text = given_files[i].text;
        if (!file_write(given_files[i].name, text, strlen(text), 0600, err)) {
            return false;
        }
    }
    return true;
}
