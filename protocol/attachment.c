#include "protocol/attachment.h"

#include <sodium.h>
#include <string.h>

#include "base/memory.h"

#define VARIANT sodium_base64_VARIANT_ORIGINAL

void attachment_add(cJSON *result, const struct buffer *file)
{
    size_t room = sodium_base64_encoded_len(file->bytes, VARIANT);
    AUTO_FREE char *text = memory_new(room, 1);
    sodium_bin2base64(text, room, (const unsigned char *)buffer_text(file), file->bytes, VARIANT);
    cJSON_AddStringToObject(result, "attachment", text);
}

cJSON *attachment_take(cJSON *result)
{
    return cJSON_DetachItemFromObjectCaseSensitive(result, "attachment");
}

bool attachment_decode(const char *base64, struct buffer *file, struct error *err)
{
    size_t length = strlen(base64);
    size_t bytes = 0;
    AUTO_FREE unsigned char *data = memory_new(length + 1, 1);
    if (sodium_base642bin(data, length, base64, length, NULL, &bytes, NULL, VARIANT) != 0) {
        return error_set(err, ERROR_INVALID, "the attachment is not base64");
    }
    buffer_append(file, data, bytes);
    return true;
}
