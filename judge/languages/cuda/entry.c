#include "judge/languages/cuda/entry.h"

#include "base/buffer.h"
#include "base/embed.h"
#include "judge/languages/cuda/compiler.h"

EMBED(entry_preamble, "judge/languages/cuda/entry.cuh");

static void add_preamble(struct buffer *text)
{
    calls_add_types(text);
    buffer_puts(text, entry_preamble);
}

static void open_entry(struct buffer *text)
{
    buffer_puts(text, "extern \"C\" __attribute__((visibility(\"default\")))\n"
                      "int " COMPILER_ENTRY_SYMBOL
                      "(int warpjudge_function, const warpjudge_value *warpjudge_values)\n{\n");
}

static char *close_entry(struct buffer *text)
{
    buffer_puts(text, "return 0;\n}\n");
    return buffer_take(text);
}

char *entry_for_solve(const struct problem *problem)
{
    struct buffer text = {0};
    add_preamble(&text);
    open_entry(&text);
    calls_add_solve(&text, problem);
    return close_entry(&text);
}

char *entry_for_main(void)
{
    struct buffer text = {0};
    add_preamble(&text);
    open_entry(&text);
    // C++ forbids calling main, and it has several forms; the linker knows it by one name.
    buffer_puts(&text, "extern int warpjudge_main(int, char **, char **) __asm__(\"main\");\n"
                       "char *warpjudge_environment = nullptr;\n"
                       "return warpjudge_main(warpjudge_values[0].warpjudge_integer, (char **)"
                       "warpjudge_values[1].warpjudge_address, &warpjudge_environment);\n}\n");
    return buffer_take(&text);
}

char *entry_for_reference(const struct problem *problem)
{
    struct buffer text = {0};
    add_preamble(&text);
    open_entry(&text);
    calls_add_reference(&text, problem);
    return close_entry(&text);
}

char *entry_for_nothing(void)
{
    struct buffer text = {0};
    buffer_puts(&text, "union warpjudge_value;\n");
    open_entry(&text);
    return close_entry(&text);
}
