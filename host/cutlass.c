#include "host/cutlass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

static long number_after(const char *text, const char *definition)
{
    const char *found = strstr(text, definition);
    return found ? strtol(found + strlen(definition), NULL, 10) : 0;
}

bool cutlass_find(struct cutlass *cutlass, struct error *err)
{
    *cutlass = (struct cutlass){0};
    const char *root = getenv("WARPJUDGE_CUTLASS");
    if (!root || !*root) {
        return true;
    }
    AUTO_FREE char *path = string_format("%s/include/cutlass/version.h", root);
    AUTO_BUFFER struct buffer header = {.limit_bytes = 1 * MIB};
    struct error why;
    if (!file_read(path, &header, &why)) {
        return error_set(err, ERROR_SYSTEM,
                         "WARPJUDGE_CUTLASS must name a checkout or installation of CUTLASS 3.5 or "
                         "later: %s",
                         why.message);
    }
    const char *text = buffer_text(&header);
    snprintf(cutlass->version, sizeof cutlass->version, "%ld.%ld.%ld",
             number_after(text, "#define CUTLASS_MAJOR"),
             number_after(text, "#define CUTLASS_MINOR"),
             number_after(text, "#define CUTLASS_PATCH"));
    static const char *const folders[] = {"include", "tools/util/include"};
    for (size_t i = 0; i < ARRAY_COUNT(folders); i++) {
        AUTO_FREE char *folder = string_format("%s/%s", root, folders[i]);
        AUTO_FREE char *real = realpath(folder, NULL);
        snprintf(cutlass->folders[i], sizeof cutlass->folders[i], "%s", real ? real : "");
    }
    return true;
}
