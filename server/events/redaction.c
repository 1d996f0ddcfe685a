#include "server/events/redaction.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <wctype.h>

#include "base/buffer.h"
#include "base/memory.h"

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
    locale_t locale; // or 0, where only ASCII has a case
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

static struct unit unit_of(const struct redaction *redaction, uint32_t code)
{
    wint_t folded = redaction->locale ? towlower_l(code, redaction->locale) : towlower(code);
    return (struct unit){.code = (uint16_t)code, .folded = (uint16_t)folded};
}

// The text is valid UTF-8, as all JSON that the site has taken is.
static struct text decode(const struct redaction *redaction, const char *utf8)
{
    struct text text = {memory_new(strlen(utf8) + 1, sizeof *text.units), 0};
    for (const unsigned char *at = (const unsigned char *)utf8; *at;) {
        unsigned more = (*at >= 0xC0) + (*at >= 0xE0) + (*at >= 0xF0);
        uint32_t code = *at++ & (more ? 0x3FU >> more : 0x7FU);
        for (; more && *at; more--) {
            code = code << 6 | (*at++ & 0x3FU);
        }
        if (code > 0xFFFF) {
            text.units[text.count++] = unit_of(redaction, 0xD7C0 + (code >> 10));
            code = 0xDC00 | (code & 0x3FF);
        }
        text.units[text.count++] = unit_of(redaction, code);
    }
    return text;
}

static void put_code(struct buffer *utf8, uint32_t code)
{
    unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    unsigned char bytes[4] = {(unsigned char)((more ? 0xFF80U >> more : 0) | code >> 6 * more)};
    for (unsigned i = 1; i <= more; i++) {
        bytes[i] = (unsigned char)(0x80 | (code >> 6 * (more - i) & 0x3F));
    }
    buffer_append(utf8, bytes, more + 1);
}

// Makes the text the string's value, and frees it.
static void store(struct text *text, cJSON *string)
{
    AUTO_BUFFER struct buffer utf8 = {0};
    for (const struct unit *unit = text->units; unit < text->units + text->count; unit++) {
        bool is_pair = (unit->code & 0xFC00) == 0xD800;
        if (unit->hidden || (is_pair && unit[1].hidden)) {
            for (int i = 0; i <= is_pair; i++) {
                put_code(&utf8, BLOCK);
            }
        } else {
            put_code(&utf8, is_pair ? (unit->code - 0xD7C0U) << 10 | (unit[1].code & 0x3FFU) : unit->code);
        }
        unit += is_pair;
    }
    cJSON_SetValuestring(string, buffer_text(&utf8));
    free(TAKE(text->units));
}

static void add_word(struct redaction *redaction, const char *word)
{
    struct text text = decode(redaction, word);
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
    redaction->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0);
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
        if ((*redaction)->locale) {
            freelocale((*redaction)->locale);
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
           (!is_latin(letter_at(document, at - 1)) && !is_latin(letter_at(document, at + word->count)));
}

// Hides the words that start from `from` to `to`.
static void hide(const struct redaction *redaction, struct document *document, size_t from,
                 size_t to, bool is_code)
{
    struct scan scan = {0};
    for (size_t at = from; at <= to; at++) {
        for (const struct text *word = redaction->words; word < redaction->words + redaction->word_count; word++) {
            document->work++;
            if (has_word_at(document, at, word) &&
                (!is_code || word->count >= LONG_WORD_LETTERS || !is_in_code(document, &scan, at))) {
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
    document->units = memory_resize(document->units, MAX(count, document->count) + 1, sizeof(struct unit *));
    memmove(document->units + from + text->count, document->units + to, tail * sizeof(struct unit *));
    for (size_t i = 0; i < text->count; i++) {
        document->units[from + i] = &text->units[i];
    }
    document->count = count;
    document->work += tail / 4;
}

static void redact_string(const struct redaction *redaction, cJSON *string, bool is_code)
{
    struct text text = decode(redaction, string->valuestring);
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
    const char *const keys[] = {"message", "compiler_output", "stdout", "output", "text", "fix",
                                "disqualified_reason", "rejudged_reason"};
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
    struct insertion insertion = {decode(replay->redaction, string->valuestring), string};
    buffer_append(&replay->insertions, &insertion, sizeof insertion);
    to = MIN(to, document->count);
    from = MIN(from, to);
    splice(document, from, to, &insertion.text);
    // An edit that opens a comment changes what all that follows it is.
    size_t end = strpbrk(string->valuestring, "/*\"") ? document->count : from + insertion.text.count;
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
        insert(replay, (size_t)json_integer(edit, "from"), (size_t)json_integer(edit, "to"), json_member(edit, "text"));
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
