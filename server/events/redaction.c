#include "server/events/redaction.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unicase.h>
#include <unistr.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

#define BLOCK 0x2588
#define MOST_WORDS 12
#define LONG_WORD_LETTERS 5
// In units that are moved or read, which is about a second's work.
#define RECORDING_BUDGET 500000000

// One of UTF-16.
struct unit {
    uint16_t code;
    uint16_t folded; // in lower case
    bool hidden;
};

struct text {
    struct unit *units;
    size_t count;
};

struct redaction {
    struct text words[MOST_WORDS];
    size_t word_count;
    size_t longest;
};

// A text as it is being edited. Its units stay in the texts that they came with.
struct document {
    struct unit **units;
    size_t count;
    size_t work;
};

static struct text decode(const char *given)
{
    AUTO_FREE char *utf8 = text_from_bytes(given, strlen(given));
    size_t with_nul = 0;
    AUTO_FREE uint16_t *codes = u8_to_u16((const uint8_t *)utf8, strlen(utf8) + 1, NULL, &with_nul);
    BUG_UNLESS(codes);
    struct text text = {memory_new(with_nul, sizeof *text.units), with_nul - 1};
    for (size_t i = 0; i < text.count; i++) {
        text.units[i] = (struct unit){.code = codes[i], .folded = (uint16_t)uc_tolower(codes[i])};
    }
    return text;
}

// Makes the text the string's value, and frees it. An edit may have parted a surrogate pair, whose
// halves are hidden together.
static void store(struct text *text, cJSON *string)
{
    AUTO_FREE uint16_t *codes = memory_new(text->count + 1, sizeof *codes);
    for (size_t i = 0; i < text->count; i++) {
        const struct unit *unit = &text->units[i];
        int to_other_half = ((unit->code & 0xFC00) == 0xD800) - ((unit->code & 0xFC00) == 0xDC00);
        codes[i] = unit->hidden || unit[to_other_half].hidden ? BLOCK : unit->code;
    }
    size_t bytes = 0;
    AUTO_FREE uint8_t *utf8 = u16_to_u8(codes, text->count + 1, NULL, &bytes);
    BUG_UNLESS(utf8);
    cJSON_SetValuestring(string, (const char *)utf8);
    free(TAKE(text->units));
}

static void add_word(struct redaction *redaction, const char *word)
{
    struct text text = decode(word);
    bool is_initial = text.count == 0 || (text.count == 1 && text.units->code < 0x2E80);
    if (is_initial || redaction->word_count == MOST_WORDS) {
        free(text.units);
        return;
    }
    redaction->words[redaction->word_count++] = text;
    redaction->longest = MAX(redaction->longest, text.count);
}

struct redaction *redaction_new(const char *name, const char *email)
{
    struct redaction *redaction = memory_new(1, sizeof *redaction);
    add_word(redaction, email);
    AUTO_FREE char *words = string_format("%s %.*s", name, (int)strcspn(email, "@"), email);
    const char *marks = " \t\n,.-_+'\"()@";
    char *rest = NULL;
    for (char *word = strtok_r(words, marks, &rest); word; word = strtok_r(NULL, marks, &rest)) {
        if (word[strspn(word, "0123456789")]) {
            add_word(redaction, word);
        }
    }
    return redaction;
}

void redaction_free(struct redaction **redaction)
{
    if (*redaction) {
        for (size_t i = 0; i < (*redaction)->word_count; i++) {
            free((*redaction)->words[i].units);
        }
        free(TAKE(*redaction));
    }
}

// 0 outside the document, also where `at` has wrapped round.
static uint16_t letter_at(const struct document *document, size_t at)
{
    return at < document->count ? document->units[at]->folded : 0;
}

static bool is_latin(uint16_t letter)
{
    return letter >= 'a' && letter <= 'z';
}

enum context {
    IN_CODE,
    IN_LINE_COMMENT,
    IN_BLOCK_COMMENT,
    IN_STRING,
};

struct scan {
    size_t at;
    enum context context;
};

// Goes on from where the scan stands.
static bool is_in_code(struct document *document, struct scan *scan, size_t place)
{
    for (; scan->at < place; scan->at++, document->work++) {
        uint16_t letter = letter_at(document, scan->at);
        uint16_t next = letter_at(document, scan->at + 1);
        if (scan->context == IN_CODE && letter == '/' && (next == '/' || next == '*')) {
            scan->context = next == '/' ? IN_LINE_COMMENT : IN_BLOCK_COMMENT;
            scan->at++;
        } else if (scan->context == IN_BLOCK_COMMENT) {
            scan->context = letter == '*' && next == '/' ? IN_CODE : IN_BLOCK_COMMENT;
            scan->at += scan->context == IN_CODE;
        } else if (letter == '\n') {
            scan->context = IN_CODE;
        } else if (letter == '"' && scan->context != IN_LINE_COMMENT) {
            scan->context = scan->context == IN_CODE ? IN_STRING : IN_CODE;
        } else {
            scan->at += scan->context == IN_STRING && letter == '\\';
        }
    }
    return scan->context == IN_CODE;
}

static bool has_word_at(const struct document *document, size_t at, const struct text *word)
{
    for (size_t i = 0; i < word->count; i++) {
        if (letter_at(document, at + i) != word->units[i].folded) {
            return false;
        }
    }
    return word->count >= LONG_WORD_LETTERS || !is_latin(word->units->folded) ||
           (!is_latin(letter_at(document, at - 1)) &&
            !is_latin(letter_at(document, at + word->count)));
}

// Hides the words that start from `from` to `to`.
static void hide(const struct redaction *redaction, struct document *document, size_t from,
                 size_t to, bool is_code)
{
    struct scan scan = {0};
    for (size_t at = from; at <= to; at++) {
        for (const struct text *word = redaction->words;
             word < redaction->words + redaction->word_count; word++) {
            document->work++;
            if (has_word_at(document, at, word) && (!is_code || word->count >= LONG_WORD_LETTERS ||
                                                    !is_in_code(document, &scan, at))) {
                for (size_t i = 0; i < word->count; i++) {
                    document->units[at + i]->hidden = true;
                }
            }
        }
    }
}

static void splice(struct document *document, size_t from, size_t to, const struct text *text)
{
    size_t tail = document->count - to;
    size_t count = from + text->count + tail;
    document->units =
        memory_resize(document->units, MAX(count, document->count) + 1, sizeof(struct unit *));
    memmove(document->units + from + text->count, document->units + to,
            tail * sizeof(struct unit *));
    for (size_t i = 0; i < text->count; i++) {
        document->units[from + i] = &text->units[i];
    }
    document->count = count;
    document->work += tail / 4;
}

static void redact_string(const struct redaction *redaction, cJSON *string, bool is_code)
{
    struct text text = decode(string->valuestring);
    struct document document = {0};
    splice(&document, 0, 0, &text);
    hide(redaction, &document, 0, document.count, is_code);
    free(document.units);
    store(&text, string);
}

void redact_code(const struct redaction *redaction, cJSON *source)
{
    if (cJSON_IsString(source)) {
        redact_string(redaction, source, true);
    }
}

void redact_messages(const struct redaction *redaction, cJSON *json)
{
    const char *const keys[] = {
        "message", "compiler_output",     "stdout",         "output", "text",
        "fix",     "disqualified_reason", "rejudged_reason"};
    for (cJSON *member = json->child; member; member = member->next) {
        bool is_said = cJSON_IsArray(json);
        for (size_t i = 0; member->string && i < ARRAY_COUNT(keys); i++) {
            is_said |= strcmp(member->string, keys[i]) == 0;
        }
        if (is_said && cJSON_IsString(member)) {
            redact_string(redaction, member, false);
        } else if (!member->string || strcmp(member->string, "screen") != 0) {
            redact_messages(redaction, member);
        }
    }
}

struct insertion {
    struct text text;
    cJSON *string;
};

struct replay {
    const struct redaction *redaction;
    struct document document;
    struct buffer insertions;
};

static void insert(struct replay *replay, size_t from, size_t to, cJSON *string)
{
    struct document *document = &replay->document;
    struct insertion insertion = {decode(string->valuestring), string};
    buffer_append(&replay->insertions, &insertion, sizeof insertion);
    to = MIN(to, document->count);
    from = MIN(from, to);
    splice(document, from, to, &insertion.text);
    // An edit that opens a comment changes what all that follows it is.
    size_t end =
        strpbrk(string->valuestring, "/*\"") ? document->count : from + insertion.text.count;
    hide(replay->redaction, document, from - MIN(from, replay->redaction->longest), end, true);
}

// Is false if the budget ends before the batch does.
static bool replay_batch(struct replay *replay, const cJSON *batch)
{
    if (json_member(batch, "source")) {
        insert(replay, 0, SIZE_MAX, json_member(batch, "source"));
    }
    const cJSON *edit = NULL;
    cJSON_ArrayForEach (edit, json_member(batch, "edits")) {
        if (replay->document.work > RECORDING_BUDGET) {
            return false;
        }
        insert(replay, (size_t)json_integer(edit, "from"), (size_t)json_integer(edit, "to"),
               json_member(edit, "text"));
    }
    return true;
}

void redact_recording(const struct redaction *redaction, cJSON *recording)
{
    struct replay replay = {.redaction = redaction};
    insert(&replay, 0, 0, json_member(recording, "starter"));
    cJSON *batches = json_member(recording, "batches");
    cJSON *batch = batches->child;
    while (batch && replay_batch(&replay, batch)) {
        batch = batch->next;
    }
    struct insertion *insertions = (void *)replay.insertions.data;
    for (size_t i = 0; i < replay.insertions.bytes / sizeof *insertions; i++) {
        store(&insertions[i].text, insertions[i].string);
    }
    free(replay.document.units);
    buffer_free(&replay.insertions);
    if (batch) {
        cJSON_ReplaceItemInObjectCaseSensitive(recording, "truncated", cJSON_CreateTrue());
    }
    for (cJSON *next = NULL; batch; batch = next) {
        next = batch->next;
        cJSON_Delete(cJSON_DetachItemViaPointer(batches, batch));
    }
}
