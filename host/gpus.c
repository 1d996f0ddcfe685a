#include "host/gpus.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "host/driver.h"

#define VISIBLE "CUDA_VISIBLE_DEVICES"
// From nvml.h, which not every toolkit package has.
#define NVML_TEXT_BYTES 96
#define NVML_MIG_ENABLED 1

void *nvml_function(const char *name)
{
    void *library = dlopen(NVML_LIBRARY, RTLD_LAZY);
    int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
    return start && start() == 0 ? dlsym(library, name) : NULL;
}

// Where NVML cannot say, CUDA will say what is wrong with the first.
static unsigned count_cards(void)
{
    int (*count)(unsigned *) = nvml_function("nvmlDeviceGetCount_v2");
    unsigned cards = 0;
    return count && count(&cards) == 0 ? cards : 1;
}

// NULL where it cannot be reached.
static void *card_at(unsigned index)
{
    int (*find)(unsigned, void **) = nvml_function("nvmlDeviceGetHandleByIndex_v2");
    void *card = NULL;
    return find && find(index, &card) == 0 ? card : NULL;
}

static bool is_sliced(void *card)
{
    int (*mode_of)(void *, unsigned *, unsigned *) = nvml_function("nvmlDeviceGetMigMode");
    unsigned mode = 0;
    unsigned pending = 0;
    return card && mode_of && mode_of(card, &mode, &pending) == 0 && mode == NVML_MIG_ENABLED;
}

static void add_uuid(void *device, struct words *names)
{
    int (*uuid_of)(void *, char *, unsigned) = nvml_function("nvmlDeviceGetUUID");
    char uuid[NVML_TEXT_BYTES];
    if (device && uuid_of && uuid_of(device, uuid, sizeof uuid) == 0) {
        words_add(names, uuid);
    }
}

static void add_slices(void *card, struct words *names)
{
    int (*most_of)(void *, unsigned *) = nvml_function("nvmlDeviceGetMaxMigDeviceCount");
    int (*find)(void *, unsigned, void **) = nvml_function("nvmlDeviceGetMigDeviceHandleByIndex");
    unsigned most = 0;
    if (!most_of || !find || most_of(card, &most) != 0) {
        return;
    }
    for (unsigned i = 0; i < most; i++) {
        void *slice = NULL;
        if (find(card, i, &slice) == 0) {
            add_uuid(slice, names);
        }
    }
}

// Once any card is sliced, CUDA's numbers no longer count cards, so all go by their UUIDs.
void gpus_list_installed(struct words *names)
{
    unsigned cards = count_cards();
    bool any_sliced = false;
    for (unsigned i = 0; i < cards; i++) {
        any_sliced |= is_sliced(card_at(i));
    }
    for (unsigned i = 0; i < cards; i++) {
        if (!any_sliced) {
            words_printf(names, "%u", i);
        } else if (is_sliced(card_at(i))) {
            add_slices(card_at(i), names);
        } else {
            add_uuid(card_at(i), names);
        }
    }
}

// -1 where the name is not a number.
static long number_of(const char *name)
{
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return end > name && !*end ? number : -1;
}

void gpus_list_visible(const char *setting, const struct words *installed, struct words *names)
{
    if (!setting) {
        words_add_list(names, (const char *const *)installed->items);
        return;
    }
    AUTO_FREE char *list = string_copy(setting);
    char *rest = list;
    // As CUDA does, stop at the first that names no GPU.
    for (const char *name; (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        if (strncmp(name, "GPU-", 4) != 0 && strncmp(name, "MIG-", 4) != 0 &&
            (number_of(name) < 0 || number_of(name) >= (long)installed->count)) {
            return;
        }
        words_add(names, name);
    }
}

bool gpus_choose(int index, int *count, struct error *err)
{
    const char *setting = getenv(VISIBLE);
    AUTO_WORDS struct words installed = {0};
    AUTO_WORDS struct words names = {0};
    gpus_list_installed(&installed);
    gpus_list_visible(setting, &installed, &names);
    *count = (int)names.count;
    if (!names.items || index >= *count) {
        return error_set(err, ERROR_INVALID, "there is no GPU %d: this host has %d%s%s", index,
                         *count, setting ? " under " VISIBLE "=" : "", setting ?: "");
    }
    return setenv(VISIBLE, names.items[index], 1) == 0 || error_errno(err, "cannot set " VISIBLE);
}

static unsigned index_of_card(const char *name)
{
    int (*find)(const char *, void **) = nvml_function("nvmlDeviceGetHandleByUUID");
    int (*index_of)(void *, unsigned *) = nvml_function("nvmlDeviceGetIndex");
    void *card = NULL;
    unsigned index = MAX(number_of(name), 0);
    if (number_of(name) < 0 && find && index_of && find(name, &card) == 0) {
        index_of(card, &index);
    }
    return index;
}

struct gpu_place gpus_find_place(void)
{
    const char *name = getenv(VISIBLE) ?: "0";
    AUTO_WORDS struct words installed = {0};
    gpus_list_installed(&installed);
    size_t index = 0;
    while (index < installed.count && strcmp(installed.items[index], name) != 0) {
        index++;
    }
    index = index < installed.count ? index : index_of_card(name);
    return (struct gpu_place){(int)index, (int)MAX(installed.count, index + 1)};
}

struct target gpus_survey(void)
{
    struct target target = {0};
    if (!driver_is_present()) {
        return target;
    }
    int (*version_of)(int *) = nvml_function("nvmlSystemGetCudaDriverVersion_v2");
    int (*capability_of)(void *, int *, int *) =
        nvml_function("nvmlDeviceGetCudaComputeCapability");
    int (*name_of)(void *, char *, unsigned) = nvml_function("nvmlDeviceGetName");
    int version = 0;
    if (!version_of || !capability_of || !name_of || version_of(&version) != 0) {
        return target;
    }
    target.driver = VERSION_OF_DRIVER(version);
    for (unsigned i = 0, cards = count_cards(); i < cards; i++) {
        void *card = card_at(i);
        char name[NVML_TEXT_BYTES];
        int major = 0;
        int minor = 0;
        if (card && name_of(card, name, sizeof name) == 0 &&
            capability_of(card, &major, &minor) == 0) {
            target_add_gpu(&target, name, 10 * major + minor);
        }
    }
    return target;
}
