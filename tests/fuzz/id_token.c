// An ID token, a line feed, and a JWK Set; or the claims of a token. Whatever a provider sends is
// refused with a reason, or gives a name that an account may have.
#include "server/outbound/id_token.h"

#include <ctype.h>
#include <string.h>

#include "server/accounts/claims.h"
#include "tests/fuzz/fuzz.h"

static void read_claims(const cJSON *claims)
{
    struct error err = {0};
    struct id_token_expectation expected = {"https://login.test", "judge", "n", 1000};
    BUG_UNLESS(id_token_check_claims(claims, &expected, &err) || err.kind == ERROR_FORBIDDEN);
    struct user user;
    claims_suggest_name(claims, 999999, &user);
    BUG_UNLESS(isalnum((unsigned char)user.name[0]) && strstr(user.name, "-999999"));
    role_groups roles = {[ROLE_REVIEWER] = " a b , c,"};
    const cJSON *groups = json_member(claims, "groups");
    BUG_UNLESS(claims_role(roles, groups, ROLE_MEMBER) ==
               (claims_match_any(roles, groups) ? ROLE_REVIEWER : ROLE_MEMBER));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_FREE char *text = fuzz_text(data, bytes);
    AUTO_JSON cJSON *json = NULL;
    AUTO_JSON cJSON *claims = NULL;
    struct error err = {0};
    char *rest = text;
    const char *token = strsep(&rest, "\n");
    if (rest && json_parse(rest, strlen(rest), &json, &err)) {
        read_claims(json);
        BUG_UNLESS(id_token_verify(token, json, &claims, &err) || err.kind == ERROR_FORBIDDEN);
    }
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("eyJhbGciOiJFUzI1NiJ9.e30.AAAA\n{\"keys\":[{\"kty\":\"EC\",\"crv\":\"P-256\","
                   "\"x\":\"axfR8uEsQkf4vOblY6RA8ncDfYEt6zOg9KE5RdiYwpY\","
                   "\"y\":\"T-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU\"}]}");
    fuzz_seed_text("eyJhbGciOiJSUzI1NiJ9.e30.AAAA\n{\"keys\":[{\"kty\":\"RSA\",\"e\":\"AQAB\","
                   "\"n\":\"x%0340dw\"}]}",
                   1);
    fuzz_seed_text(
        "\n{\"iss\":\"https://login.test\",\"aud\":[\"judge\"],\"nonce\":\"n\",\"exp\":9,"
        "\"iat\":1,\"sub\":\"s\",\"groups\":[\"a b\",1],\"name\":\"Ada Lovelace\"}");
}
