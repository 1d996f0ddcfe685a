// What can stand between the command and a site. Each function returns an address on loopback,
// which lasts until the test ends.
#pragma once

// Refuses every connection.
const char *proxy_down(void);
// Gives this answer to everything: a status such as "200 OK", then any headers and a body.
const char *proxy_answering(const char *status, const char *headers, const char *body);
// Passes requests on to the site, but loses the answer to the first submission, lets no event
// stream through, and fails the first few polls.
const char *proxy_unreliable(void);
