#include "server/http/listener.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/file.h"
#include "base/memory.h"

static bool is_port(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0' && strtol(text, NULL, 10) <= 65535;
}

static bool bind_to(const struct addrinfo *place, int *fd)
{
    int on = 1;
    *fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return *fd >= 0 && setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
           bind(*fd, place->ai_addr, place->ai_addrlen) == 0 && listen(*fd, SOMAXCONN) == 0;
}

static bool read_port(int fd, char port[NI_MAXSERV])
{
    struct sockaddr_storage bound;
    socklen_t bytes = sizeof bound;
    return getsockname(fd, (struct sockaddr *)&bound, &bytes) == 0 &&
           getnameinfo((struct sockaddr *)&bound, bytes, NULL, 0, port, NI_MAXSERV,
                       NI_NUMERICSERV) == 0;
}

bool listener_open(const char *address, int *fd, char **url, struct error *err)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address || !is_port(colon + 1)) {
        return error_set(err, ERROR_INVALID,
                         "cannot listen on \"%s\": write HOST:PORT, such as 127.0.0.1:8080",
                         address);
    }
    int length = (int)(colon - address);
    int bracket = address[0] == '[' && colon[-1] == ']';
    AUTO_FREE char *host = string_format("%.*s", length - 2 * bracket, address + bracket);
    struct addrinfo *places = NULL;
    int failure =
        getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (failure) {
        return error_set(err, ERROR_INVALID, "cannot listen on %s: %s", address,
                         gai_strerror(failure));
    }
    AUTO_CLOSE int listener = -1;
    char port[NI_MAXSERV];
    bool ok = (bind_to(places, &listener) && read_port(listener, port)) ||
              error_errno(err, "cannot listen on %s", address);
    freeaddrinfo(places);
    if (ok) {
        *fd = fd_take(&listener);
        *url = string_format("http://%.*s:%s", length, address, port);
    }
    return ok;
}
