#include "judge/tools/importing.h"

#include "base/file.h"
#include "judge/tools/tool_box.h"
#include "judge/wire/tool_launcher.h"

#define LIMIT_MS 30000

static bool start(const struct tool *profiler, int report_fd, enum summary_page page, int text_fd,
                  struct sandbox **box, struct error *err)
{
    struct sandbox_file file = {"given.ncu-rep", report_fd};
    AUTO_WORDS struct words command = {0};
    words_add(&command, profiler->program, "--import", file.path, "--csv");
    words_add_list(&command, summary_options[page]);
    const char *visible[] = {profiler->folder, NULL};
    struct sandbox_spec spec = tool_box_spec(&command, visible, &file);
    // There is no executor, so the descriptors before the last only hold their places.
    int fds[LAUNCHER_FD_TEXT - BOX_FD_CONTROL + 1];
    for (size_t i = 0; i < ARRAY_COUNT(fds); i++) {
        fds[i] = text_fd;
    }
    spec.fds = fds;
    spec.fd_count = ARRAY_COUNT(fds);
    spec.limits.wall_ms = LIMIT_MS;
    spec.limits.memory_bytes = 4 * GIB;
    spec.limits.output_bytes = 1 * MIB;
    spec.limits.processes = 512;
    return sandbox_start(&spec, box, err);
}

bool importing_print_pages(const struct tool *profiler, const struct buffer *report, int cancel_fd,
                           struct buffer pages[PAGE_COUNT], struct error *err)
{
    AUTO_CLOSE int report_fd = -1;
    struct sandbox *boxes[PAGE_COUNT] = {0};
    int texts[PAGE_COUNT];
    bool ok = memfd_from("report", report->data, report->bytes, &report_fd, err);
    for (int page = 0; page < PAGE_COUNT; page++) {
        texts[page] = -1;
        ok = ok && tool_output_make(&texts[page], err) &&
             start(profiler, report_fd, page, texts[page], &boxes[page], err);
    }
    for (int page = 0; page < PAGE_COUNT; page++) {
        ok = ok && (sandbox_wait(boxes[page], cancel_fd).ending != SANDBOX_STARVED ||
                    error_set(err, ERROR_BUSY, "the host is too busy to read a profile"));
        sandbox_free(&boxes[page]);
        ok = ok && tool_output_read(texts[page], TOOL_TEXT_BYTES, &pages[page], err);
        fd_close(&texts[page]);
    }
    return ok;
}
