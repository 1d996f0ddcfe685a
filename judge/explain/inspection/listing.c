#include "judge/explain/inspection/listing.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "judge/wire/compiler.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_$"
#define PATH_HASH_BYTES 8
// These bound the work of finding functions by name.
#define NAME_MAX_BYTES 4000
#define DECLARATIONS_MAX (4 * LISTING_MAX_FUNCTIONS)

// The names of what has internal linkage hold a hash of the source's path, after one of these.
static bool is_in_path_hash(const char *name, size_t at)
{
    static const char *const marks[] = {"_GLOBAL__N__", "_INTERNAL_"};
    for (size_t i = 0; i < ARRAY_COUNT(marks); i++) {
        size_t bytes = strlen(marks[i]);
        for (size_t back = bytes; back < bytes + PATH_HASH_BYTES && back <= at; back++) {
            if (memcmp(name + at - back, marks[i], bytes) == 0) {
                return true;
            }
        }
    }
    return false;
}

// The number of the function whose name `text` starts with, or the count.
static size_t find(const struct listing *listing, const char *text)
{
    size_t bytes = strspn(text, NAME_LETTERS);
    size_t number = 0;
    for (; number < listing->count; number++) {
        const char *name = listing->functions[number].mangled;
        size_t at = 0;
        while (at < bytes && name[at] && (name[at] == text[at] || is_in_path_hash(name, at))) {
            at++;
        }
        if (at == bytes && !name[at]) {
            break;
        }
    }
    return number;
}

const struct listed_function *listing_find(const struct listing *listing, const char *mangled)
{
    size_t number = find(listing, mangled);
    return number < listing->count ? &listing->functions[number] : NULL;
}

bool listing_names_source(const struct listing *listing, const char *quoted)
{
    const char *end = *quoted == '"' ? quoted + 1 + strcspn(quoted + 1, "\"\n") : quoted;
    size_t bytes = strlen(listing->file_name);
    return (size_t)(end - quoted) > bytes && strchr("\"/", *(end - bytes - 1)) &&
           memcmp(end - bytes, listing->file_name, bytes) == 0;
}

// The number just before `words`, or `otherwise`.
static int number_before(const char *line, const char *words, int otherwise)
{
    const char *start = strstr(line, words);
    if (!start) {
        return otherwise;
    }
    while (start > line && isdigit((unsigned char)start[-1])) {
        start--;
    }
    unsigned long number = strtoul(start, NULL, 10);
    return number < INT_MAX ? (int)number : INT_MAX;
}

static void read_figures(const char *line, struct listed_function *function)
{
    const struct {
        const char *words;
        int *figure;
    } figures[] = {
        {" bytes stack frame", &function->stack_bytes},
        {" bytes cumulative stack", &function->stack_bytes},
        {" bytes spill stores", &function->spill_store_bytes},
        {" bytes spill loads", &function->spill_load_bytes},
        {" registers", &function->registers},
        {" barriers", &function->barriers},
        {" bytes smem", &function->shared_bytes},
    };
    for (size_t i = 0; i < ARRAY_COUNT(figures); i++) {
        *figures[i].figure = number_before(line, figures[i].words, *figures[i].figure);
    }
}

// `names` has a line for each function of `resources`.
static void read_resources(char *resources, char *names, struct listing *listing)
{
    struct listed_function *function = NULL;
    for (const char *line; (line = strsep(&resources, "\n"));) {
        const char *heading = strstr(line, LISTING_FUNCTION_HEADING);
        if (heading) {
            const char *mangled = heading + strlen(LISTING_FUNCTION_HEADING);
            const char *name = strsep(&names, "\n");
            function = NULL;
            if (listing->count < LISTING_MAX_FUNCTIONS && *mangled &&
                strlen(mangled) <= NAME_MAX_BYTES && find(listing, mangled) == listing->count) {
                function = &listing->functions[listing->count++];
                *function = (struct listed_function){.mangled = mangled,
                                                     .name = name && *name ? name : mangled,
                                                     .ptx = "",
                                                     .sass = ""};
            }
        } else if (function && (strstr(line, ": Used ") || text_starts_with(line, "    "))) {
            read_figures(line, function);
        }
    }
}

// Where a line of PTX declares a function, its name: .visible .func (.param .b32 out) NAME(
static const char *declared_name(const char *line, bool *is_kernel)
{
    static const char *const linkages[] = {".visible ", ".weak "};
    for (size_t i = 0; i < ARRAY_COUNT(linkages); i++) {
        line += text_starts_with(line, linkages[i]) ? strlen(linkages[i]) : 0;
    }
    *is_kernel = text_starts_with(line, ".entry ");
    if (!*is_kernel && !text_starts_with(line, ".func ")) {
        return NULL;
    }
    line += strcspn(line, " ");
    line += strspn(line, " ");
    line += *line == '(' ? strcspn(line, ")\n") : 0;
    return line + strspn(line, ") ");
}

// Ends the text before `line`, which is not the first.
static void cut_before(char *line, const char *first)
{
    if (line > first) {
        line[-1] = '\0';
    }
}

// A function's text runs up to the next thing in the module. A definition follows its declaration,
// and so replaces it.
static void read_ptx(char *ptx, struct listing *listing)
{
    static const char *const others[] = {".global ", ".const ",   ".extern ",
                                         ".shared ", "\t.file\t", "\t.section\t"};
    int declarations = 0;
    for (char *line = ptx; *line; line = text_next_line(line)) {
        bool is_kernel = false;
        const char *name = declared_name(line, &is_kernel);
        size_t number =
            name && declarations++ < DECLARATIONS_MAX ? find(listing, name) : listing->count;
        if (number < listing->count) {
            listing->functions[number].ptx = line;
            listing->functions[number].is_kernel = is_kernel;
        }
        bool ends = name != NULL;
        for (size_t i = 0; i < ARRAY_COUNT(others); i++) {
            ends |= text_starts_with(line, others[i]);
        }
        if (ends) {
            cut_before(line, ptx);
        }
        if (text_starts_with(line, "\t.file\t")) {
            char *rest = NULL;
            long file = strtol(line + strlen("\t.file\t"), &rest, 10);
            if (*rest == ' ' && listing_names_source(listing, rest + 1)) {
                listing->file_number = file;
            }
        }
    }
}

static void read_sass(char *sass, struct listing *listing)
{
    for (char *line = sass; *line; line = text_next_line(line)) {
        if (text_starts_with(line, "//-----")) {
            cut_before(line, sass);
        } else if (text_starts_with(line, ".text.")) {
            size_t number = find(listing, line + strlen(".text."));
            if (number < listing->count) {
                listing->functions[number].sass = text_next_line(line);
                listing->has_sass = true;
            }
        }
    }
}

void listing_parse(struct buffer *text, struct listing *listing)
{
    listing->count = 0;
    listing->has_sass = false;
    listing->file_number = -1;
    buffer_append(text, (char[LISTING_PARTS]){0}, LISTING_PARTS);
    char *parts[LISTING_PARTS] = {text->data};
    for (int i = 1; i < LISTING_PARTS; i++) {
        char *end = strchr(parts[i - 1], '\0');
        parts[i] = end + (end < text->data + text->bytes);
    }
    read_resources(parts[LISTING_RESOURCES], parts[LISTING_NAMES], listing);
    read_ptx(parts[LISTING_PTX], listing);
    read_sass(parts[LISTING_SASS], listing);
}
