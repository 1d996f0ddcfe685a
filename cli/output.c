#include "cli/output.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define PIECE_BYTES 4096

// It allocates nothing, since it must also report that memory has run out.
struct filter {
    int fd;
    char pending[PIECE_BYTES]; // between writes, the start of a character that was cut short
    // The stream's lock orders writers, but ThreadSanitizer cannot see inside libc. Each writer
    // reads this first and sets it last, which shows it that order.
    atomic_size_t pending_bytes;
};

static ssize_t write_filtered(void *cookie, const char *data, size_t bytes)
{
    struct filter *filter = cookie;
    for (size_t done = 0; done < bytes;) {
        size_t taken = MIN(bytes - done, PIECE_BYTES - filter->pending_bytes);
        memcpy(filter->pending + filter->pending_bytes, data + done, taken);
        done += taken;
        size_t held = filter->pending_bytes + taken;
        size_t whole = held - text_unfinished_bytes(filter->pending, held);

        char printable[TEXT_PRINTABLE_GROWTH * PIECE_BYTES];
        size_t length = text_printable(filter->pending, whole, printable);
        memmove(filter->pending, filter->pending + whole, held - whole);
        filter->pending_bytes = held - whole;
        if (!fd_write_all(filter->fd, printable, length, &(struct error){0})) {
            return 0;
        }
    }
    return (ssize_t)bytes;
}

static FILE *open_filtered(struct filter *filter, int buffering)
{
    FILE *stream = fopencookie(filter, "w", (cookie_io_functions_t){.write = write_filtered});
    BUG_UNLESS(stream && setvbuf(stream, NULL, buffering, 0) == 0);
    return stream;
}

void output_filter_streams(void)
{
    static struct filter results = {.fd = STDOUT_FILENO};
    static struct filter errors = {.fd = STDERR_FILENO};
    stdout = open_filtered(&results, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    stderr = open_filtered(&errors, _IONBF);
}
