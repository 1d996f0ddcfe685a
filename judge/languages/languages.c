#include "judge/languages/languages.h"

#include "base/log.h"
#include "host/python.h"
#include "judge/languages/triton/compiler.h"

static bool find_python(struct error *err)
{
    const struct python *python;
    return python_find(&python, err);
}

static const struct {
    __typeof__(compiler_run) *compile;
    bool (*check)(struct error *err); // NULL where every judge has it
} languages[LANGUAGE_COUNT] = {
    [LANGUAGE_CUDA] = {compiler_run, NULL},
    [LANGUAGE_TRITON] = {triton_compile, find_python},
};

bool languages_compile(const struct toolchain *toolchain, const struct compile_request *request,
                       int cancel_fd, struct compilation *compilation, struct error *err)
{
    return languages[language_of_path(request->file_name)].compile(toolchain, request, cancel_fd,
                                                                   compilation, err);
}

bool languages_check(enum language language, struct error *err)
{
    return !languages[language].check || languages[language].check(err);
}

unsigned languages_available(void)
{
    unsigned available = 0;
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        struct error why;
        if (languages_check(language, &why)) {
            available |= LANGUAGE_BIT(language);
        } else if (why.kind != ERROR_NOT_FOUND) {
            log_warning("%s", why.message);
        }
    }
    return available;
}
