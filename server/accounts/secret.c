#include "server/accounts/secret.h"

#include <sodium.h>
#include <string.h>

#define SECRET_BYTES (SECRET_LETTERS / 2)

static struct secret spell(const unsigned char bytes[SECRET_BYTES])
{
    struct secret secret;
    sodium_bin2hex(secret.text, sizeof secret.text, bytes, SECRET_BYTES);
    return secret;
}

struct secret secret_new(void)
{
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return spell(bytes);
}

struct secret secret_derive(const char *purpose, const char *text)
{
    unsigned char bytes[SECRET_BYTES];
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)text, strlen(text),
                       (const unsigned char *)purpose, strlen(purpose));
    return spell(bytes);
}

struct secret secret_hash(const char *text)
{
    return secret_derive("warpjudge stored hash", text);
}

struct secret secret_csrf(const char *session)
{
    return secret_derive("warpjudge csrf token", session);
}

bool secret_equals(const struct secret *secret, const char *text)
{
    return text && strlen(text) == SECRET_LETTERS &&
           sodium_memcmp(secret->text, text, SECRET_LETTERS) == 0;
}
