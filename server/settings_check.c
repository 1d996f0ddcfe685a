#include "server/settings_check.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "server/outbound/smtp.h"
#include "server/outbound/transfer.h"

static bool need(bool holds, const char *otherwise, struct error *err)
{
    return holds || error_set(err, ERROR_INVALID, "%s", otherwise);
}

static bool is_private_way(const char *url)
{
    return url_has_scheme(url, "https") || (url_has_scheme(url, "http") && url_is_loopback(url));
}

static bool is_origin(const char *url)
{
    const char *slashes = strstr(url, "://");
    return slashes && !strpbrk(slashes + strlen("://"), "/?#") &&
           (url_has_scheme(url, "https") || url_has_scheme(url, "http"));
}

static bool check_oidc(const struct server_settings *settings, struct error *err)
{
    const struct oidc_settings *oidc = &settings->oidc;
    if (!oidc->issuer) {
        return need(!settings->without_passwords, "no-passwords needs oidc-issuer", err) &&
               need(!oidc->client_id && !oidc->client_secret && !oidc->admins &&
                        !oidc->organisers && !oidc->reviewers && !oidc->members,
                    "the other oidc settings need oidc-issuer", err);
    }
    AUTO_FREE char *scopes = string_format(" %s ", oidc->scopes);
    return need(is_private_way(oidc->issuer) && !strpbrk(oidc->issuer, "?#"),
                "oidc-issuer must be an https URL with no query", err) &&
           need(oidc->client_id, "oidc-issuer needs oidc-client-id", err) &&
           need(settings->url && is_private_way(settings->url),
                "oidc-issuer needs url, the site's https address", err) &&
           need(strstr(scopes, " openid "), "oidc-scopes must include openid", err) &&
           need(!oidc->ca_file || access(oidc->ca_file, R_OK) == 0, "cannot read oidc-ca", err);
}

static bool check_smtp(const struct server_settings *settings, struct error *err)
{
    const struct smtp_settings *smtp = &settings->smtp;
    if (!smtp->url) {
        return need(!smtp->from && !smtp->user && !smtp->password,
                    "the other mail settings need smtp", err);
    }
    return need(url_has_scheme(smtp->url, "smtp") || url_has_scheme(smtp->url, "smtps"),
                "smtp must be smtp://HOST:PORT or smtps://HOST:PORT, with no user or password",
                err) &&
           need(smtp->from && mail_address_is_valid(smtp->from),
                "smtp needs mail-from, an address such as judge@example.org", err) &&
           need(settings->url, "smtp needs url, the site's address, for the links in its mail",
                err) &&
           need(!smtp->user == !smtp->password, "smtp-user and smtp-password go together", err) &&
           need(!smtp->ca_file || access(smtp->ca_file, R_OK) == 0, "cannot read smtp-ca", err);
}

bool settings_check(const struct server_settings *settings, struct error *err)
{
    return need(!settings->url || is_origin(settings->url),
                "url must be like https://judge.example.org, with no path or final slash", err) &&
           check_oidc(settings, err) && check_smtp(settings, err);
}
