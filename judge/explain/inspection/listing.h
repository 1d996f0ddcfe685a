// What the compiler's box says about a file's kernels, as DEVICE_CODE_LISTING gives it. All of it
// is hostile input: the source's author chooses the names, and can write any text into the PTX.
#pragma once

#include "base/buffer.h"
#include "protocol/result.h"

#define LISTING_MAX_FUNCTIONS 256

struct listed_function {
    const char *mangled;
    const char *name; // without its parameters
    bool is_kernel;
    int registers;
    int barriers;
    int shared_bytes;
    int stack_bytes;
    int spill_store_bytes;
    int spill_load_bytes;
    const char *ptx; // these two are "" where there is none
    const char *sass;
};

struct listing {
    struct listed_function functions[LISTING_MAX_FUNCTIONS];
    size_t count;
    bool has_sass;
    const char *file_name; // of the source
    long file_number;      // by which the PTX names it, or -1
    int source_lines;
};

// Changes `text`, and points into it. The caller sets `file_name` and `source_lines` first.
void listing_parse(struct buffer *text, struct listing *listing);
// By its name in any build of the same source; or NULL.
const struct listed_function *listing_find(const struct listing *listing, const char *mangled);
// Whether the quoted path at the start of `quoted` is the source's.
bool listing_names_source(const struct listing *listing, const char *quoted);

// In code.c.

// How many more bytes of JSON each kind of code may take. Rows past that are only counted.
struct code_room {
    size_t ptx_bytes;
    size_t sass_bytes;
};

// Adds `name`, `line`, `ptx`, `sass` and what they show to the kernel.
void code_describe(const struct listing *listing, const struct listed_function *function,
                   struct code_room *room, struct result_inspected_kernel *kernel);
