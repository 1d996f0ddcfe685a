// Shows what the code wrote, for a Run.
#include <math.h>

#include "base/memory.h"
#include "judge/round/round.h"

char *outputs_value_text(double value, enum element_type type)
{
    return isnan(value) ? string_copy("NaN")
                        : string_format("%.*g", element_describe(type)->integer ? 17 : 7, value);
}

bool outputs_read(struct slot *slot, const struct round *round, struct result_outputs *outputs,
                  struct error *err)
{
    outputs->case_name = string_copy(round->chosen->label);
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        const struct argument *argument = &round->problem->arguments[i];
        const struct instance_argument *drawn = &round->instance.arguments[i];
        if (!argument_is_written(argument)) {
            continue;
        }
        struct control_request request = {.call = CONTROL_DOWNLOAD,
                                          .array = {round->places[i].staged,
                                                    drawn->elements < DOWNLOAD_MAX_ELEMENTS
                                                        ? drawn->elements
                                                        : DOWNLOAD_MAX_ELEMENTS,
                                                    argument->type}};
        struct control_reply reply;
        if (!service_ask(&slot->referee, &request, -1, &reply, NULL, err)) {
            return false;
        }
        struct result_output_array *array = ITEMS_ADD(&outputs->arrays);
        array->name = string_copy(argument->name);
        for (size_t k = 0; k < drawn->dimensions; k++) {
            *ITEMS_ADD(&array->shape) = (int64_t)drawn->shape[k];
        }
        for (size_t k = 0; k < request.array.elements; k++) {
            *ITEMS_ADD(&array->values) = outputs_value_text(reply.values[k], argument->type);
        }
    }
    return true;
}
