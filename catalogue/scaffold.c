#include "catalogue/scaffold.h"

#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "catalogue/files.h"
#include "catalogue/problem.h"

static bool copy_file(const char *from, const char *to, const char *name, struct error *err)
{
    AUTO_BUFFER struct buffer text = {0};
    AUTO_FREE char *path = string_format("%s/%s", to, name);
    return package_read_text(from, name, &text, err) &&
           file_write(path, text.data, text.bytes, 0644, err);
}

bool scaffold_write(const char *parent, const char *slug, struct error *err)
{
    static const char *const files[] = {"statement.md", "reference.cu",
                                        "solutions/plain.accepted.cu",
                                        "solutions/one-short.wrong_answer.cu", "problem.json"};
    if (!problem_check_slug(slug, err)) {
        return false;
    }
    AUTO_FREE char *bundled = path_of_shared("problems");
    AUTO_FREE char *namesake = string_format("%s/%s", bundled, slug);
    AUTO_FREE char *folder = string_format("%s/%s", parent, slug);
    const char *taken = access(folder, F_OK) == 0 ? folder : namesake;
    if (access(taken, F_OK) == 0) {
        return error_set(err, ERROR_CONFLICT, "%s already exists: choose another slug", taken);
    }

    AUTO_FREE char *template = path_of_shared("problem-template");
    AUTO_FREE char *solutions = string_format("%s/solutions", folder);
    bool written = folder_make(solutions, 0755, err);
    for (size_t i = 0; written && i < ARRAY_COUNT(files); i++) {
        written = copy_file(template, folder, files[i], err);
    }
    return written;
}
