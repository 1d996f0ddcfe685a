#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void log_write(const char *level, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    // A message may quote an outsider, who must not forge a line or steer the terminal.
    for (char *letter = message; *letter; letter++) {
        if ((unsigned char)*letter < ' ') {
            *letter = ' ';
        }
    }

    char date[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(date, sizeof date, "%FT%TZ", gmtime_r(&now, &parts));
    fprintf(stderr, "%s %s %s\n", date, level, message);
}
