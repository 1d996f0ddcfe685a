#include "sandbox/privileges.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

bool privileges_keep(uint32_t kept, struct error *err)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{kept, kept, kept}};
    return syscall(SYS_capset, &header, sets) == 0 || error_errno(err, "cannot drop capabilities");
}

static bool keep_passage(struct error *err)
{
    // Containers seldom have the narrower one.
    int passage =
        prctl(PR_CAPBSET_READ, CAP_DAC_READ_SEARCH) == 1 ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE;
    return privileges_keep(1U << passage, err) &&
           (prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, passage, 0, 0) == 0 ||
            error_errno(err, "cannot keep capability %d", passage));
}

bool privileges_give_up(uid_t uid, gid_t gid, bool passes_folders, struct error *err)
{
    bool keeps = uid && passes_folders;
    // Without this bit, `access` would ignore the capability.
    if ((keeps && prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) != 0) ||
        (uid && (setgroups(0, NULL) != 0 || setresgid(gid, gid, gid) != 0 ||
                 setresuid(uid, uid, uid) != 0))) {
        return error_errno(err, "cannot become user %u", uid);
    }
    if (geteuid() == 0) {
        return error_set(err, ERROR_SYSTEM, "the box would run as root");
    }
    return keeps ? keep_passage(err) : privileges_keep(0, err);
}
