// Text on its way to a terminal. Nothing that steers one is left, wherever the text is cut in two,
// and escaped JSON still says what it did.
#include <stdlib.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

static void check_harmless(const char *text, size_t bytes)
{
    BUG_UNLESS(text_is_utf8(text, bytes));
    for (size_t i = 0; i < bytes; i++) {
        unsigned char byte = text[i];
        BUG_UNLESS((byte >= ' ' && byte != 0x7F) || byte == '\n' || byte == '\t');
        BUG_UNLESS(byte != 0xC2 || (unsigned char)text[i + 1] >= 0xA0);
    }
}

static void check_json(const char *data, size_t bytes)
{
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    json_add_bytes(json, "text", data, bytes);
    AUTO_FREE char *printed = json_print_escaped(json);
    check_harmless(printed, strlen(printed));
    AUTO_JSON cJSON *again = cJSON_Parse(printed);
    BUG_UNLESS(cJSON_Compare(json, again, true));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const char *text = (const char *)data;
    AUTO_FREE char *whole = memory_new(bytes + 1, TEXT_PRINTABLE_GROWTH);
    AUTO_FREE char *joined = memory_new(bytes + 1, TEXT_PRINTABLE_GROWTH);
    size_t length = text_printable(text, bytes, whole);
    check_harmless(whole, length);
    BUG_UNLESS(text_printable(whole, length, joined) == length);
    BUG_UNLESS(memcmp(whole, joined, length) == 0);

    size_t cut = bytes / 2 - text_unfinished_bytes(text, bytes / 2);
    size_t first = text_printable(text, cut, joined);
    BUG_UNLESS(first + text_printable(text + cut, bytes - cut, joined + first) == length);
    BUG_UNLESS(memcmp(whole, joined, length) == 0);
    check_json(text, bytes);
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("a\x1b[2J\r\x7f\tµs × \xc2\x9b"
                   "2J\n\x9b\xc0\x9b\xed\xa0\x80\\");
    fuzz_seed_text("😀😀😀");
    fuzz_seed_text("\xc2\xc2\x9b\x9b\xf0\x9f\x98");
}
