#include "judge/tools/tool_box.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

#define FOLDER_BYTES (1 * GIB)

// A box has no network, not even to itself; and nothing to gain from copies of the stock sections.
static const char *const environment[] = {
    "HOME=/tmp",
    "NV_COMPUTE_PROFILER_LOCAL_CONNECTION_OVERRIDE=uds",
    "NV_COMPUTE_SANITIZER_LOCAL_CONNECTION_OVERRIDE=uds",
    "NV_COMPUTE_PROFILER_DISABLE_STOCK_FILE_DEPLOYMENT=1",
    NULL,
};

bool tool_output_make(int *fd, struct error *err)
{
    *fd = memfd_create("tool output", MFD_CLOEXEC);
    return *fd >= 0 || error_errno(err, "cannot make a file for a tool's output");
}

bool tool_output_read(int fd, size_t limit_bytes, struct buffer *into, struct error *err)
{
    into->limit_bytes = limit_bytes;
    return (lseek(fd, 0, SEEK_SET) == 0 || error_errno(err, "cannot read a tool's output")) &&
           (fd_read_all(fd, into, err) || into->overflowed);
}

struct sandbox_spec tool_box_spec(const struct words *command, const char *const *visible,
                                  const struct sandbox_file *file)
{
    return (struct sandbox_spec){
        .policy = SANDBOX_TOOL,
        .helper = "tool-launcher",
        .arguments = (const char *const *)command->items,
        .environment = environment,
        .visible = visible,
        .files = file,
        .file_count = 1,
        .limits = {.file_bytes = FOLDER_BYTES, .folder_bytes = FOLDER_BYTES},
    };
}
