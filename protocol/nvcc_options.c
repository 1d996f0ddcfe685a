#include "protocol/nvcc_options.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/source_text.h"
#include "base/text.h"

#define BLANKS " \t"
#define LEAST_REGISTERS 24
#define MOST_REGISTERS 255

static const struct option {
    const char *name;
    const char *values[2]; // none for a switch, or a count
    bool is_count;         // of registers
} known[] = {
    {"use_fast_math", {0}, false},
    {"ftz", {"true", "false"}, false},
    {"prec-div", {"true", "false"}, false},
    {"prec-sqrt", {"true", "false"}, false},
    {"fmad", {"true", "false"}, false},
    {"maxrregcount", {0}, true},
    {"extra-device-vectorization", {0}, false},
    {"restrict", {0}, false},
    {"std", {"c++17", "c++20"}, false},
};

static bool refuse_unknown(const char *word, struct error *err)
{
    AUTO_BUFFER struct buffer names = {0};
    for (size_t i = 0; i < ARRAY_COUNT(known); i++) {
        buffer_printf(&names, "%s--%s", i ? ", " : "", known[i].name);
    }
    return error_set(err, ERROR_INVALID, "%.60s is not one of the options that may be chosen: %s",
                     word, buffer_text(&names));
}

static bool check_value(const struct option *option, const char *value, struct error *err)
{
    if (option->is_count) {
        long count = strtol(value, NULL, 10);
        return (*value != '0' && !value[strspn(value, "0123456789")] && count >= LEAST_REGISTERS &&
                count <= MOST_REGISTERS) ||
               error_set(err, ERROR_INVALID, "--%s takes a number from %d to %d", option->name,
                         LEAST_REGISTERS, MOST_REGISTERS);
    }
    if (!option->values[0]) {
        return !*value || error_set(err, ERROR_INVALID, "--%s takes no value", option->name);
    }
    return strcmp(value, option->values[0]) == 0 || strcmp(value, option->values[1]) == 0 ||
           error_set(err, ERROR_INVALID, "--%s takes %s or %s", option->name, option->values[0],
                     option->values[1]);
}

// As nvcc does, it takes one dash or two, and a value after "=" or as the next word.
static bool read_words(char *text, const char **chosen, struct error *err)
{
    char *rest = NULL;
    for (char *word = strtok_r(text, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
        char *value = word;
        size_t dashes = strspn(strsep(&value, "="), "-");
        size_t i = 0;
        while (i < ARRAY_COUNT(known) && strcmp(word + dashes, known[i].name) != 0) {
            i++;
        }
        if (i == ARRAY_COUNT(known) || dashes < 1 || dashes > 2) {
            return refuse_unknown(word, err);
        }
        if (!value && (known[i].is_count || known[i].values[0])) {
            value = strtok_r(NULL, BLANKS, &rest);
        }
        chosen[i] = value ?: "";
        if (!check_value(&known[i], chosen[i], err)) {
            return false;
        }
    }
    return true;
}

// What follows the mark, or NULL.
static char *find_options(char *line)
{
    line += strspn(line, BLANKS);
    if (!text_starts_with(line, "//")) {
        return NULL;
    }
    line += 2 + strspn(line + 2, BLANKS);
    return text_starts_with(line, NVCC_OPTIONS_MARK) ? line + strlen(NVCC_OPTIONS_MARK) : NULL;
}

bool nvcc_options_read(const char *source, size_t bytes, struct words *options, int *line,
                       struct error *err)
{
    AUTO_BUFFER struct buffer text = {0};
    source_text_clean(source, bytes, &text);
    const char *chosen[ARRAY_COUNT(known)] = {0};
    char *rest = text.data;
    for (*line = 1; rest; ++*line) {
        char *words = find_options(strsep(&rest, "\n"));
        if (words && !read_words(words, chosen, err)) {
            return false;
        }
    }
    for (size_t i = 0; i < ARRAY_COUNT(known); i++) {
        if (chosen[i]) {
            words_printf(options, "--%s%s%s", known[i].name, *chosen[i] ? "=" : "", chosen[i]);
        }
    }
    return true;
}
