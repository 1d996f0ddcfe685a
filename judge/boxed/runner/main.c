// warpjudge-runner: calls submitted host code, in a library whose CUDA runtime is the relay, which
// this program exports.
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "judge/boxed/runner/calls.h"

#define ENTRY_SYMBOL "warpjudge_entry"

int main(int argc, char **argv)
{
    // Loaded once here, it costs each call nothing.
    if (!dlopen("libstdc++.so.6", RTLD_NOW | RTLD_GLOBAL)) {
        fprintf(stderr, "runner: %s\n", dlerror());
        return 1;
    }
    struct call_request request;
    struct call_report *report = calls_await(&request);
    bool whole_program = request.function == CALL_MAIN;
    if (whole_program) {
        // First in, so last out: destructors may still use the device.
        atexit(calls_finish);
        request.values[0].integer = argc - 1;
        request.values[1].address = (uintptr_t)(argv + 1);
    }

    void *library = dlopen(RUNNER_LIBRARY_PATH, RTLD_NOW);
    int (*entry)(int, const union call_value *) = library ? dlsym(library, ENTRY_SYMBOL) : NULL;
    if (!entry) {
        report->out_of_memory = errno == ENOMEM;
        snprintf(report->load_error, sizeof report->load_error, "%s", dlerror());
        _exit(1);
    }
    errno = 0;
    int status = entry(request.function, request.values);
    if (whole_program) {
        exit(status);
    }
    calls_finish();
    _exit(0);
}
