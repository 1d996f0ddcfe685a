# Fresh Debian and Ubuntu systems for scripts/test-install. All of this needs root.
# shellcheck shell=bash disable=SC2154

# bootstrap SUITE FOLDER. Debian 12 has neither Ubuntu's keys nor a script for its later releases.
bootstrap() {
    local options=(--variant=minbase "--include=ca-certificates,curl,git,sudo")
    if [[ $1 == noble ]]; then
        install_missing "zstd has zstd"
        local archive=https://archive.ubuntu.com/ubuntu
        debootstrap "${options[@]}" --components=main,universe "$1" "$2" "$archive" gutsy
        echo "deb $archive $1-updates main universe" >>"$2/etc/apt/sources.list"
    else
        debootstrap "${options[@]}" "$1" "$2"
    fi
}

# new_root SUITE: sets `base` and `changes`. debootstrap's result is kept, and never written to.
new_root() {
    ((EUID == 0)) || fail "a fresh system can only be made by root"
    install_missing "debootstrap has debootstrap"
    base=${XDG_CACHE_HOME:-$HOME/.cache}/warpjudge-roots/$1
    if [[ ! -d $base ]]; then
        rm -rf "$base.partial" && mkdir -p "$base.partial"
        bootstrap "$1" "$base.partial" >/dev/null
        mv "$base.partial" "$base"
    fi
    changes=$(mktemp -d -p "$scratch")
    mkdir -p "$changes"/{upper/given,work,root}
    given=$changes/upper/given
    # It reaches the network as this system does, and trusts whom this one trusts.
    cp --parents /etc/{hosts,resolv.conf,ssl/certs/ca-certificates.crt} "$changes/upper"
    cp "$root/tests/install/try" "$given"
    in_root "useradd --create-home ada && echo 'ada ALL=NOPASSWD: ALL' >/etc/sudoers.d/ada"
}

# Ubuntu's Chromium is a snap, which needs a booted system. This lends a root the one outside it.
lend_chromium() {
    install_missing "chromium has chromium"
    mkdir "$given/outer"
    cp -a /etc/fonts /etc/chromium.d "$given"
    install -D /dev/stdin "$changes/upper/usr/local/bin/chromium" <<'END'
#!/bin/sh
exec bwrap --die-with-parent --ro-bind /given/outer /usr --symlink usr/bin /bin \
    --symlink usr/lib /lib --symlink usr/lib64 /lib64 --ro-bind /given/fonts /etc/fonts \
    --ro-bind /given/chromium.d /etc/chromium.d --ro-bind /etc/hosts /etc/hosts --bind /tmp /tmp \
    --bind /home /home --dev-bind /dev /dev --bind /proc /proc /usr/bin/chromium "$@"
END
}

# with_root COMMAND...: runs it in namespaces of its own, with the system as its working folder.
with_root() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child bash -ec '
        mount -t overlay -o "lowerdir=$1,upperdir=$2/upper,workdir=$2/work" none "$2/root"
        cd "$2/root" && shift 2 && "$@"' - "$base" "$changes" "$@"
}

# in_root SCRIPT. It pivots, since a process under chroot may make no user namespace.
in_root() {
    # shellcheck disable=SC2016
    with_root bash -ec '
        mount -t proc proc proc && mount --rbind /dev dev && mount --rbind /sys sys
        [[ ! -d usr/local/cuda ]] || mount --bind -o ro "$2" usr/local/cuda
        [[ ! -d given/outer ]] || mount --bind -o ro /usr given/outer
        pivot_root . mnt && umount --lazy /mnt
        exec env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
            NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt bash -euo pipefail -c "$1"
        ' - "$1" "$toolkit"
}

# Starts the system in an emulated machine, where /given/machine runs as a service. Its clock counts
# instructions, so that a slow host passes no time limit.
boot_root() {
    install_missing "qemu-system-x86 has qemu-system-x86_64" "e2fsprogs has mke2fs"
    # shellcheck disable=SC2016
    with_root bash -ec '
        cp -a "$2"/{bin,include,nvvm} usr/local/cuda
        (cd "$2" && cp -a --parents targets/*/include "$OLDPWD/usr/local/cuda")
        cp boot/vmlinuz-* "$1/kernel" && cp boot/initrd.img-* "$1/initrd"
        mke2fs -q -t ext4 -d . "$1/disk" 4G' - "$changes" "$toolkit"
    qemu-system-x86_64 -accel tcg -icount shift=0,sleep=off -cpu Nehalem -m 3G -nic none \
        -nodefaults -display none -serial stdio -no-reboot -kernel "$changes/kernel" \
        -initrd "$changes/initrd" -drive "file=$changes/disk,format=raw,if=virtio,cache=unsafe" \
        -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off systemd.run=/given/machine" \
        </dev/null
}
