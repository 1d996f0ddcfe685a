#include "judge/wire/packet.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"

union descriptor_space {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool packet_pair(int *ours, int *theirs, struct error *err)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0) {
        return error_errno(err, "cannot make a socket pair");
    }
    *ours = pair[0];
    *theirs = pair[1];
    return true;
}

bool packet_send(int socket, const void *message, size_t bytes, int fd, struct error *err)
{
    struct iovec data = {(void *)message, bytes};
    struct msghdr packet = {.msg_iov = &data, .msg_iovlen = 1};
    union descriptor_space space = {.header = {.cmsg_len = CMSG_LEN(sizeof fd),
                                               .cmsg_level = SOL_SOCKET,
                                               .cmsg_type = SCM_RIGHTS}};
    if (fd >= 0) {
        memcpy(CMSG_DATA(&space.header), &fd, sizeof fd);
        packet.msg_control = &space;
        packet.msg_controllen = sizeof space;
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) == (ssize_t)bytes ||
           error_errno(err, "cannot send a message");
}

bool packet_receive(int socket, void *message, size_t bytes, int *fd, struct error *err)
{
    struct iovec data = {message, bytes};
    union descriptor_space space = {0};
    // Room for exactly one descriptor: the kernel closes any more.
    struct msghdr packet = {.msg_iov = &data,
                            .msg_iovlen = 1,
                            .msg_control = &space,
                            .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));
    if (received == 0 || (received < 0 && errno == ECONNRESET)) {
        return error_set(err, ERROR_NOT_FOUND, "the other end has closed");
    }
    if (received < 0) {
        return error_errno(err, "cannot receive a message");
    }
    AUTO_CLOSE int passed = -1;
    if (space.header.cmsg_type == SCM_RIGHTS && space.header.cmsg_len == CMSG_LEN(sizeof passed)) {
        memcpy(&passed, CMSG_DATA(&space.header), sizeof passed);
    }
    if ((size_t)received != bytes || (packet.msg_flags & MSG_TRUNC)) {
        return error_set(err, ERROR_SYSTEM, "a message has the wrong size");
    }
    if (fd) {
        *fd = fd_take(&passed);
    }
    return true;
}
