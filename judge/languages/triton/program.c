#include "judge/languages/triton/program.h"

#include <string.h>

#include "base/memory.h"

#define KEY_BYTES 16
#define MOST_CHOICES 256

void triton_program_add(struct triton_program *program, const struct compilation *compilation)
{
    AUTO_JSON cJSON *kernels = cJSON_Parse(buffer_text(&compilation->library));
    json_merge(program->kernels, kernels);
    buffer_append(&program->modules, buffer_text(&compilation->device_code),
                  compilation->device_code.bytes);
}

void triton_program_choose(struct triton_program *program, const char *key, int choice)
{
    if (strspn(key, "0123456789abcdef") == KEY_BYTES && !key[KEY_BYTES] &&
        !json_member(program->choices, key) &&
        cJSON_GetArraySize(program->choices) < MOST_CHOICES) {
        json_add_integer(program->choices, key, choice);
    }
}

void triton_program_free(struct triton_program **program)
{
    AUTO_FREE struct triton_program *freed = TAKE(*program);
    if (freed) {
        cJSON_Delete(freed->kernels);
        cJSON_Delete(freed->choices);
        cJSON_Delete(freed->tuned_cases);
        buffer_free(&freed->modules);
    }
}
