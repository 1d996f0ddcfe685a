#include "tests/compiler/compiling.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

const struct toolchain *test_toolchain(void)
{
    static struct toolchain toolchain;
    struct error err;
    assert_ok(*toolchain.version || toolchain_find(&(struct target){0}, &toolchain, &err), err);
    return &toolchain;
}

struct compile_request request_for(const char *source)
{
    return (struct compile_request){
        .file_name = "solution.cu",
        .source = source,
        .source_bytes = strlen(source),
        .entry = "extern \"C\" void *" COMPILER_ENTRY_SYMBOL "() { return (void *)solve; }",
        .architecture = "90a",
        .device_code = DEVICE_CODE_PTX,
    };
}

struct compilation compile_expecting(const struct compile_request *request,
                                     enum compile_outcome outcome)
{
    struct compilation compilation;
    struct error err;
    assert_ok(compiler_run(test_toolchain(), request, -1, &compilation, &err), err);
    if (compilation.outcome != outcome) {
        fail_msg("outcome %d, not %d, for %.200s\n%s", compilation.outcome, outcome,
                 request->source, buffer_text(&compilation.output));
    }
    return compilation;
}

void run_program(const char *const *command)
{
    pid_t pid;
    int status;
    assert_int_equal(posix_spawnp(&pid, command[0], NULL, NULL, (char *const *)command, environ),
                     0);
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_int_equal(status, 0);
}
