#include "judge/languages/triton/box.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/source_text.h"
#include "base/text.h"
#include "host/python.h"
#include "protocol/verdict.h"

static const char *const environment[] = {
    // A rehearsal and the runner must walk a set in the same order.
    "PYTHONHASHSEED=0",
    // It spares a search of every installed package.
    "TRITON_BACKENDS_IN_TREE=1",
    // An arena for each thread would use up the address space that a runner's limit leaves.
    "MALLOC_ARENA_MAX=2",
    "HOME=/",
    NULL,
};

static bool add_file(struct python_box *box, const char *path, const char *text, struct error *err)
{
    struct sandbox_file *file = &box->files[box->spec.file_count++];
    *file = (struct sandbox_file){path, -1};
    return memfd_from(path, text, strlen(text), &file->fd, err);
}

bool python_box_make(const char *role, const cJSON *job, const char *source, size_t source_bytes,
                     struct python_box *box, struct error *err)
{
    const struct python *python;
    if (!python_find(&python, err)) {
        return false;
    }
    AUTO_FREE char *script = path_of_helper("python/main.py");
    words_add(&box->arguments, "-S", "-B", "-u", "-Xutf8", script, role, python->triton_folder);
    words_add_list(&box->visible, (const char *const *)python->visible.items);
    box->spec = (struct sandbox_spec){.policy = SANDBOX_RUNNER,
                                      .program = python->program,
                                      .arguments = (const char *const *)box->arguments.items,
                                      .environment = environment,
                                      .visible = (const char *const *)box->visible.items,
                                      .files = box->files};
    AUTO_BUFFER struct buffer clean = {0};
    source_text_clean(source, source_bytes, &clean);
    buffer_puts(&clean, "\n");
    AUTO_FREE char *text = text_from_bytes(clean.data, clean.bytes);
    AUTO_FREE char *orders = json_print(job);
    return add_file(box, TRITON_FILE_NAME, text, err) && add_file(box, "job.json", orders, err);
}

void python_box_show(struct python_box *box, const char *folder)
{
    words_add(&box->visible, folder);
    box->spec.visible = (const char *const *)box->visible.items;
}

void python_box_free(struct python_box *box)
{
    for (size_t i = 0; i < box->spec.file_count; i++) {
        fd_close(&box->files[i].fd);
    }
    words_free(&box->arguments);
    words_free(&box->visible);
}
