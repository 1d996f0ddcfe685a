// What http_request.c needs of an exchange, which http.c keeps.
#pragma once

#include <microhttpd.h>

#include "server/http/addresses.h"
#include "server/http/http.h"

struct MHD_Connection *http_connection_of(const struct http_exchange *exchange);
const struct proxies *http_proxies_of(const struct http_exchange *exchange);
