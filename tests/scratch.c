#include "tests/scratch.h"

#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/test.h"

char *scratch_new(void)
{
    char *folder = string_copy("/tmp/warpjudge-test-XXXXXX");
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chmod(folder, 0777), 0);
    return folder;
}

void scratch_write(const char *folder, const char *relative_path, const char *text)
{
    AUTO_FREE char *path = string_format("%s/%s", folder, relative_path);
    AUTO_FREE char *parent = string_copy(path);
    struct error err;
    assert_ok(folder_make(dirname(parent), 0777, &err) &&
                  file_write(path, text, strlen(text), 0666, &err),
              err);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

void scratch_remove(char **folder)
{
    assert_int_equal(nftw(*folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free(TAKE(*folder));
}
