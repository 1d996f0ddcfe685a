#include "host/driver.h"

#include <dlfcn.h>
#include <libgen.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

#define UVM_DEVICE "/dev/nvidia-uvm"

bool driver_is_windows(void)
{
    return access("/dev/dxg", F_OK) == 0 && access("/dev/nvidiactl", F_OK) != 0;
}

bool driver_is_present(void)
{
    return driver_is_windows() ? dlopen(NVML_LIBRARY, RTLD_LAZY) != NULL
                               : access("/dev/nvidiactl", F_OK) == 0;
}

// After a boot, the first CUDA program has the driver's setuid helper make these. Ours is in a box.
static bool make_device_files(void)
{
    pid_t helper = 0;
    if (access(UVM_DEVICE, F_OK) != 0 &&
        posix_spawnp(&helper, "nvidia-modprobe", NULL, NULL,
                     (char *[]){"nvidia-modprobe", "-u", "-c", "0", NULL}, environ) == 0) {
        waitpid(helper, NULL, 0);
    }
    return access(UVM_DEVICE, F_OK) == 0;
}

// NVML lies beside libcuda, and this process may load NVML. The path by which the loader found it
// may lead through links that a box does not have, as Debian's does through /etc/alternatives.
bool driver_find_folder(char **folder, struct error *err)
{
    const struct link_map *map = NULL;
    void *library = dlopen(NVML_LIBRARY, RTLD_LAZY);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0) {
        return error_set(err, ERROR_SYSTEM,
                         "cannot find the NVIDIA driver's libraries (%s). Install those that come "
                         "with nvidia-smi, or name their folder in LD_LIBRARY_PATH",
                         dlerror());
    }
    AUTO_FREE char *real = realpath(map->l_name, NULL);
    if (!real) {
        return error_errno(err, "cannot use the NVIDIA driver's %s", map->l_name);
    }
    if (!driver_is_windows() && !make_device_files()) {
        return error_set(err, ERROR_SYSTEM,
                         "there is no " UVM_DEVICE ". Run `nvidia-modprobe -u -c 0` as root");
    }
    *folder = string_copy(dirname(real));
    return true;
}
