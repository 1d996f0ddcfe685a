#include "judge/boxed/compiler/prelude.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/wire/compiler.h"

#define WHOLE COMPILER_BOX_STEM ".cudafe1.cpp"
#define HEAD "warpjudge-prelude.h"
#define REST "warpjudge-rest.cpp"
// Beside more text than this, the prelude is nothing.
#define MOST_TEXT_BYTES (32 * MIB)

static bool save(const char *name, const char *data, size_t bytes)
{
    struct error ignored;
    return file_write(name, data, bytes, 0600, &ignored);
}

const char *prelude_unpack(int fd)
{
    struct stat status = {0};
    size_t bytes = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    const char *pack = bytes ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    const char *end = pack == MAP_FAILED ? NULL : memchr(pack, '\0', bytes);
    bool unpacked =
        end && save(HEAD, pack, end - pack) && save(HEAD ".gch", end + 1, bytes - (end + 1 - pack));
    return unpacked ? pack : NULL;
}

// The length of the command without its files; 0 where it does not compile cudafe++'s text.
static int options_length(const char *command, struct buffer *whole)
{
    struct error ignored;
    whole->limit_bytes = MOST_TEXT_BYTES;
    const char *files = strstr(command, "\"" WHOLE "\"");
    return files && file_read(WHOLE, whole, &ignored) ? (int)(files - command) : 0;
}

char *prelude_use(const char *prelude, char *command)
{
    AUTO_BUFFER struct buffer whole = {0};
    int length = options_length(command, &whole);
    size_t head_bytes = strlen(prelude);
    if (!length || whole.bytes < head_bytes || memcmp(whole.data, prelude, head_bytes) != 0 ||
        !save(REST, whole.data + head_bytes, whole.bytes - head_bytes)) {
        return command;
    }
    // Whatever g++ has to say, it says of the whole text, as it would under nvcc. The prelude's
    // pragma against warnings about attributes is not kept in a precompiled header.
    return string_format("%.*s -Werror -Wno-attributes -include " HEAD " " REST
                         " -o " COMPILER_BOX_STEM ".o >/dev/null 2>&1 || %s",
                         length, command, command);
}

char *prelude_make(char *command)
{
    AUTO_BUFFER struct buffer whole = {0};
    int length = options_length(command, &whole);
    const char *text = buffer_text(&whole);
    const char *source = strstr(text, "\"" COMPILER_BOX_PRELUDE_SOURCE "\"");
    const char *end = source ? memrchr(text, '\n', source - text) : NULL;
    if (!length || !end || !save(HEAD, text, end + 1 - text)) {
        return "false";
    }
    return string_format("%.*s -x c++-header " HEAD " -o " HEAD ".gch && printf '\\0' | cat " HEAD
                         " - " HEAD ".gch >" COMPILER_BOX_STEM ".prelude && %s",
                         length, command, command);
}
