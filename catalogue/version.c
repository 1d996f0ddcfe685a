#include "catalogue/version.h"

#include <sodium.h>
#include <string.h>

#include "base/buffer.h"

// The member with the least key after that of `previous`, which may be NULL.
static const cJSON *next_by_key(const cJSON *object, const cJSON *previous)
{
    const cJSON *next = NULL;
    for (const cJSON *member = object->child; member; member = member->next) {
        if ((!previous || strcmp(member->string, previous->string) > 0) &&
            (!next || strcmp(member->string, next->string) < 0)) {
            next = member;
        }
    }
    return next;
}

static void write_canonical(struct buffer *text, const cJSON *json)
{
    buffer_puts(text, "(");
    if (cJSON_IsObject(json)) {
        for (const cJSON *member = NULL; (member = next_by_key(json, member));) {
            buffer_puts(text, member->string);
            write_canonical(text, member);
        }
    } else if (cJSON_IsArray(json)) {
        for (const cJSON *item = json->child; item; item = item->next) {
            write_canonical(text, item);
        }
    } else if (cJSON_IsString(json)) {
        for (const char *at = json->valuestring; *at; at++) {
            buffer_append(text, at, *at != ' ');
        }
    } else {
        buffer_printf(text, "%.17g", cJSON_IsNumber(json) ? json->valuedouble : cJSON_IsTrue(json));
    }
    buffer_puts(text, ")");
}

static void drop(cJSON *object, const char *const *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(object, keys[i]);
    }
}

void version_compute(struct problem *problem, const cJSON *json, const char *helpers)
{
    static const char *const problem_wording[] = {"title", "difficulty", "tags", "hints",
                                                  "baseline"};
    static const char *const argument_wording[] = {"about", "values", "partly_read", "guessable"};
    AUTO_JSON cJSON *deciding = cJSON_Duplicate(json, true);
    drop(deciding, problem_wording, ARRAY_COUNT(problem_wording));
    const cJSON *arguments = json_member(deciding, "arguments");
    cJSON *argument;
    cJSON_ArrayForEach (argument, arguments) {
        drop(argument, argument_wording, ARRAY_COUNT(argument_wording));
    }
    const cJSON *patterns = json_member(deciding, "patterns");
    cJSON *pattern;
    cJSON_ArrayForEach (pattern, patterns) {
        cJSON_DeleteItemFromObjectCaseSensitive(pattern, "name");
    }

    AUTO_BUFFER struct buffer text = {0};
    write_canonical(&text, deciding);
    // The labels stand for the code that generates edge cases.
    for (size_t i = 0; i < problem->case_count; i++) {
        if (!problem->cases[i].pattern) {
            buffer_printf(&text, "%s\n", problem->cases[i].label);
        }
    }
    buffer_append(&text, problem->reference, strlen(problem->reference) + 1);
    buffer_puts(&text, helpers);

    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text.data, text.bytes, NULL, 0);
    sodium_bin2hex(problem->version, sizeof problem->version, hash, sizeof problem->version / 2);
}
