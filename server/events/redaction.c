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
    const struct language_traits *syntax; // NULL unless it is code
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

struct scan {
    size_t at;
    const char *closing; // of the comment that it is in, or NULL
    uint16_t quote;      // of the string that it is in, or 0
};

static bool has_mark_at(const struct document *document, size_t at, const char *mark)
{
    for (; *mark && letter_at(document, at) == (uint16_t)*mark; mark++) {
        at++;
    }
    return !*mark;
}

// These two return how many units they have passed.
static size_t scan_code(const struct document *document, struct scan *scan)
{
    for (const struct comment_marks *marks = document->syntax->comments; marks->opening; marks++) {
        if (has_mark_at(document, scan->at, marks->opening)) {
            scan->closing = marks->closing;
            return strlen(marks->opening);
        }
    }
    uint16_t letter = letter_at(document, scan->at);
    scan->quote = letter < 0x80 && strchr(document->syntax->quotes, letter) ? letter : 0;
    return 1;
}

static size_t scan_prose(const struct document *document, struct scan *scan)
{
    if (scan->closing) {
        return has_mark_at(document, scan->at, scan->closing) ? strlen(TAKE(scan->closing)) : 1;
    }
    uint16_t letter = letter_at(document, scan->at);
    scan->quote = letter == scan->quote || letter == '\n' ? 0 : scan->quote;
    return letter == '\\' ? 2 : 1;
}

// Goes on from where the scan stands.
static bool is_in_code(struct document *document, struct scan *scan, size_t place)
{
    for (; scan->at < place; document->work++) {
        scan->at +=
            scan->closing || scan->quote ? scan_prose(document, scan) : scan_code(document, scan);
    }
    return !scan->closing && !scan->quote;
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
                 size_t to)
{
    struct scan scan = {0};
    for (size_t at = from; at <= to; at++) {
        for (const struct text *word = redaction->words;
             word < redaction->words + redaction->word_count; word++) {
            document->work++;
            if (has_word_at(document, at, word) &&
                (!document->syntax || word->count >= LONG_WORD_LETTERS ||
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

static void redact_string(const struct redaction *redaction, cJSON *string,
                          const struct language_traits *syntax)
{
    struct text text = decode(string->valuestring);
    struct document document = {.syntax = syntax};
    splice(&document, 0, 0, &text);
    hide(redaction, &document, 0, document.count);
    free(document.units);
    store(&text, string);
}

void redact_code(const struct redaction *redaction, enum language language, cJSON *source)
{
    if (cJSON_IsString(source)) {
        redact_string(redaction, source, language_traits(language));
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
            redact_string(redaction, member, NULL);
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
        strpbrk(string->valuestring, "/*\"'#") ? document->count : from + insertion.text.count;
    hide(replay->redaction, document, from - MIN(from, replay->redaction->longest), end);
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
    struct replay replay = {.redaction = redaction,
                            .document.syntax = language_traits(language_of_json(recording))};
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
