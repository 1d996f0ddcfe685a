// The preprocessor marks where it enters a file, and where it returns to one:
//
//   # 1 "/usr/local/cuda/include/cub/cub.cuh" 1
//   # 4 "solution.cu" 2                            the line after the #include
#include "judge/boxed/compiler/libraries.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct marker {
    long line;
    const char *path;
    int path_bytes;
    char flag;
};

static bool read_marker(const char *line, const char *end, struct marker *marker)
{
    const char *open = *line == '#' ? memchr(line, '"', end - line) : NULL;
    const char *close = open ? memrchr(open + 1, '"', end - open - 1) : NULL;
    if (!close || end - close < 3) {
        return false;
    }
    *marker =
        (struct marker){strtol(line + 1, NULL, 10), open + 1, (int)(close - open - 1), close[2]};
    return true;
}

// The toolkit itself may lie in a folder of any name, so only what follows include/ counts.
static const char *library_of(const struct marker *marker)
{
    AUTO_FREE char *path = string_format("%.*s", marker->path_bytes, marker->path);
    const char *within = NULL;
    for (const char *at = path; (at = strstr(at, "/include/")); at++) {
        within = at;
    }
    return !within                      ? NULL
           : strstr(within, "/cub/")    ? "CUB"
           : strstr(within, "/thrust/") ? "Thrust"
                                        : NULL;
}

char *libraries_find(const char *preprocessed, size_t bytes)
{
    const char *library = NULL;
    struct marker marker = {.path = ""};
    long depth = 0;
    const char *stop = preprocessed + bytes;
    for (const char *line = preprocessed, *end; line < stop && !(library && depth <= 0);
         line = end + 1) {
        end = memchr(line, '\n', stop - line) ?: stop;
        if (read_marker(line, end, &marker)) {
            depth += (marker.flag == '1') - (marker.flag == '2');
            library = library || marker.flag != '1' ? library : library_of(&marker);
        }
    }
    return library
               ? string_format("%.*s:%ld: error: this line includes %s, and the problem forbids "
                               "CUB and Thrust\n",
                               marker.path_bytes, marker.path, marker.line - 1, library)
               : NULL;
}
