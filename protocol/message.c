#include "protocol/message.h"

#include <string.h>

cJSON *message_new(const char *type)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", type);
    return message;
}

bool message_is(const cJSON *message, const char *type)
{
    return strcmp(json_string_or(message, "type", ""), type) == 0;
}
