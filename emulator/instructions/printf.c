// Device printf. The format is hostile: the host's printf sees only one conversion at a time,
// rebuilt from parts that were checked, and anything else is printed as it stands.
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "emulator/instructions/call.h"

#define MAX_FIELD_WIDTH 4096
#define MAX_PRINTED_BYTES (16 * KIB)

// It owns no memory, since a fault may end it at any point.
struct printing {
    struct warp *warp;
    const struct instruction *in;
    unsigned lane;
    uint64_t next_argument;
    int used;
    size_t bytes;
    char text[MAX_PRINTED_BYTES];
};

void device_string(struct warp *warp, const struct instruction *in, unsigned lane, uint64_t address,
                   char *text, size_t capacity)
{
    for (size_t i = 0; i < capacity - 1; i++) {
        text[i] = *access_checked(warp, in, lane, SPACE_GENERIC, address + i, 1, 1, false);
        if (!text[i]) {
            return;
        }
    }
    text[capacity - 1] = '\0';
}

// Zero where the format asks for more than the thread's memory holds.
static uint64_t next_argument(struct printing *p, size_t bytes)
{
    uint64_t address = align_up(p->next_argument, bytes);
    struct span span = span_find(p->warp, SPACE_GENERIC, address, false);
    uint64_t word = 0;
    if (address - span.start < span.bytes && bytes <= span.bytes - (address - span.start)) {
        memcpy(&word, span.host + (address - span.start) + p->lane * span.lane_stride, bytes);
    }
    p->next_argument = address + bytes;
    p->used++;
    return word;
}

static int read_width(struct printing *p, const char **at)
{
    int width = 0;
    if (**at == '*') {
        ++*at;
        width = (int32_t)next_argument(p, 4);
    } else {
        for (; **at >= '0' && **at <= '9'; ++*at) {
            width = LEAST(width * 10 + (**at - '0'), MAX_FIELD_WIDTH);
        }
    }
    return CLAMP(width, -MAX_FIELD_WIDTH, MAX_FIELD_WIDTH);
}

#define PRINT(p, ...)                                                                              \
    do {                                                                                           \
        size_t room = sizeof(p)->text - (p)->bytes;                                                \
        int printed = snprintf((p)->text + (p)->bytes, room, __VA_ARGS__);                         \
        (p)->bytes += LEAST((size_t)MOST(printed, 0), room - 1);                                   \
    } while (0)

// Prints the conversion that starts at `percent`, and returns what follows it.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static const char *print_conversion(struct printing *p, const char *percent)
{
    size_t flag_count = strspn(percent + 1, "-+ #0");
    const char *at = percent + 1 + flag_count;
    int width = read_width(p, &at);
    int precision = *at == '.' ? (at++, read_width(p, &at)) : -1;
    size_t size_count = strspn(at, "hlzjtL");
    bool wide = size_count && *at != 'h';
    const char *size = wide ? "ll" : size_count == 1 ? "h" : size_count ? "hh" : "";
    at += size_count;
    bool integer = *at && strchr("diouxX", *at);
    char format[32];
    snprintf(format, sizeof format, "%%%.*s*.*%s%c", (int)LEAST(flag_count, 8), percent + 1,
             integer ? size : "", *at);
    if (integer && wide) {
        PRINT(p, format, width, precision, (long long)next_argument(p, 8));
    } else if (integer || *at == 'c') {
        PRINT(p, format, width, precision, (int)next_argument(p, 4));
    } else if (*at && strchr("eEfFgGaA", *at)) {
        PRINT(p, format, width, precision, f64_of_bits(next_argument(p, 8)));
    } else if (*at == 'p') {
        PRINT(p, format, width, precision, (void *)next_argument(p, 8));
    } else if (*at == 's') {
        char string[MAX_DEVICE_STRING_BYTES] = "(null)";
        uint64_t address = next_argument(p, 8);
        if (address) {
            size_t capacity = precision < 0 ? sizeof string : LEAST(precision + 1U, sizeof string);
            device_string(p->warp, p->in, p->lane, address, string, capacity);
        }
        PRINT(p, format, width, precision, string);
    } else {
        PRINT(p, "%.*s", *at == '%' ? 1 : (int)(at + 1 - percent), percent);
    }
    return at + (*at != '\0');
}

int device_printf(struct warp *warp, const struct instruction *in, unsigned lane, uint64_t format,
                  uint64_t arguments)
{
    if (!format) {
        return -1;
    }
    char text[MAX_DEVICE_STRING_BYTES];
    device_string(warp, in, lane, format, text, sizeof text);
    struct printing printing = {.warp = warp, .in = in, .lane = lane, .next_argument = arguments};
    struct printing *p = &printing;
    for (const char *at = text; *at;) {
        int plain = (int)strcspn(at, "%");
        PRINT(p, "%.*s", plain, at);
        at = at[plain] ? print_conversion(p, at + plain) : at + plain;
    }
    struct error ignored; // as on a GPU, output that cannot be written is lost
    return fd_write_all(STDOUT_FILENO, p->text, p->bytes, &ignored) ? p->used : -2;
}
