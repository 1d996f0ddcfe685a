#include "host/python.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"

#define SETTING "WARPJUDGE_PYTHON"

// It does not import Triton, which takes ten times as long. It shows a prefix's libraries and never
// the whole prefix, which may hold anything.
static char script[] =
    "import importlib.util, os, re, sys\n"
    "if sys.version_info < (3, 10): sys.exit('it is older than Python 3.10')\n"
    "spec = importlib.util.find_spec('triton')\n"
    "if not spec or not spec.origin: sys.exit('it has no Triton')\n"
    "found = re.search(r'__version__ = .((\\d+)\\.(\\d+)[.\\d]*)', open(spec.origin).read())\n"
    "if (int(found[2]), int(found[3])) < (3, 5): sys.exit('its Triton is older than 3.5')\n"
    "program = os.path.realpath(sys._base_executable)\n"
    "folder = os.path.dirname(os.path.dirname(os.path.realpath(spec.origin)))\n"
    "libraries = os.path.realpath(os.path.join(os.path.dirname(os.__file__), '..'))\n"
    "print(sys.version.split()[0], found[1], program, folder, libraries, sep='\\n')\n";

enum {
    LINE_VERSION,
    LINE_TRITON_VERSION,
    LINE_PROGRAM, // the rest are paths
    LINE_TRITON_FOLDER,
    LINE_LIBRARIES,
    LINE_COUNT,
};

static struct python found;
static struct words lines;
static struct error failure;

static bool ask(char *program, struct buffer *answer, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return error_errno(err, "cannot make a pipe");
    }
    AUTO_CLOSE int reader = ends[0];
    posix_spawn_file_actions_t actions;
    BUG_UNLESS(posix_spawn_file_actions_init(&actions) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) == 0 &&
               posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO) == 0);

    char *command[] = {program, "-E", "-W", "ignore", "-c", script, NULL};
    // Python imports from its working folder first.
    BUG_UNLESS(posix_spawn_file_actions_addchdir_np(&actions, "/") == 0);
    pid_t pid;
    int spawned = posix_spawnp(&pid, program, &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (spawned) {
        return error_set(err, ERROR_SYSTEM, "%s", strerror(spawned));
    }
    bool read = fd_read_all(reader, answer, err);
    fd_close(&reader);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    const char *text = buffer_text(answer);
    return read && (status == 0 || error_set(err, ERROR_SYSTEM, "%.*s", (int)strcspn(text, "\n"),
                                             *text ? text : "it is not Python"));
}

static bool describe(char *program, struct error *err)
{
    AUTO_BUFFER struct buffer answer = {.limit_bytes = 64 * KIB};
    if (!ask(program, &answer, err)) {
        return false;
    }
    for (char *rest = answer.data; rest && *rest;) {
        words_add(&lines, strsep(&rest, "\n"));
    }
    if (lines.count != LINE_COUNT) {
        return error_set(err, ERROR_SYSTEM, "it is not Python");
    }
    found = (struct python){.program = lines.items[LINE_PROGRAM],
                            .version = lines.items[LINE_VERSION],
                            .triton_version = lines.items[LINE_TRITON_VERSION],
                            .triton_folder = lines.items[LINE_TRITON_FOLDER]};
    words_add(&found.visible, found.program, lines.items[LINE_LIBRARIES], found.triton_folder);
    return true;
}

static void search(void)
{
    const char *chosen = getenv(SETTING);
    bool is_chosen = chosen && *chosen;
    AUTO_FREE char *here = get_current_dir_name();
    // A virtual environment is known by the path of its link, so that is not resolved.
    AUTO_FREE char *program = !is_chosen ? path_in_root("triton/bin/python")
                              : *chosen != '/' && strchr(chosen, '/')
                                  ? string_format("%s/%s", here, chosen)
                                  : string_copy(chosen);
    if (!is_chosen && access(program, F_OK) != 0) {
        error_format(&failure, ERROR_NOT_FOUND,
                     "Triton is not installed. Run scripts/install-triton, or set " SETTING
                     " to a Python that has Triton 3.5 or later");
    } else if (!describe(program, &failure)) {
        error_format_prefix(&failure, "cannot use %s%s for Triton", program,
                            is_chosen ? ", which " SETTING " names," : "");
    }
}

bool python_find(const struct python **python, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search);
    *python = &found;
    *err = failure;
    return found.program != NULL;
}
