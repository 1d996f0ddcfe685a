// Hiding a name in code and in its editing. The input's first line is the name, and each other line
// is an edit. Whatever is hidden, the text stays valid and keeps its length in UTF-16.
#include "server/events/redaction.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

static size_t count_units(const char *text)
{
    size_t count = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        count += (size_t)((*at & 0xC0) != 0x80) + (*at >= 0xF0);
    }
    return count;
}

static void check(const char *before, const char *after)
{
    BUG_UNLESS(text_is_utf8(after, strlen(after)) && count_units(after) == count_units(before));
    BUG_UNLESS(strstr(after, "\u2588") || strcmp(after, before) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_FREE char *text = text_from_bytes((const char *)data, bytes);
    AUTO_FREE char *name = strndup(text, strcspn(text, "\n"));
    AUTO_REDACTION struct redaction *redaction = redaction_new(name, strchr(name, '@') ? name : "");
    AUTO_JSON cJSON *source = cJSON_CreateString(text);
    redact_code(redaction, bytes % LANGUAGE_COUNT, source);
    check(text, source->valuestring);

    AUTO_JSON cJSON *recording = cJSON_Parse("{\"starter\":\"//\",\"truncated\":false}");
    cJSON *edits = cJSON_AddArrayToObject(
        json_append_object(cJSON_AddArrayToObject(recording, "batches")), "edits");
    for (const char *line = text_next_line(text); *line; line = text_next_line(line)) {
        cJSON *edit = json_append_object(edits);
        json_add_integer(edit, "from", *line & 15);
        json_add_integer(edit, "to", (*line & 15) + (*line >> 4 & 3));
        json_add_bytes(edit, "text", line, strcspn(line, "\n"));
    }
    AUTO_JSON cJSON *before = cJSON_Duplicate(edits, true);
    redact_recording(redaction, recording);
    for (const cJSON *edit = edits->child, *old = before->child; edit;
         edit = edit->next, old = old->next) {
        check(json_string_or(old, "text", ""), json_string_or(edit, "text", ""));
    }
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("Ada Lovelace\n// ada\n/* LOVE\nlace */ \"\\\"ada\"\n");
    fuzz_seed_text("\U00020BB7\u7530 \u00C9mile@x\n// \u00E9mile \U00020BB7\u7530\n\U0001F600");
}
