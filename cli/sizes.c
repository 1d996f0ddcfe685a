#include "cli/sizes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool sizes_parse(const char *text, cJSON **sizes, struct error *err)
{
    AUTO_FREE char *copy = string_copy(text);
    *sizes = cJSON_CreateObject();
    char *rest = NULL;
    for (char *name = strtok_r(copy, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        char *equals = strchr(name, '=');
        char *end = NULL;
        double value = equals ? strtod(equals + 1, &end) : 0;
        if (!equals || end == equals + 1 || *end) {
            return error_set(err, ERROR_INVALID, "--sizes takes NAME=NUMBER, not \"%s\"", name);
        }
        *equals = '\0';
        cJSON_AddNumberToObject(*sizes, name, value);
    }
    return true;
}
