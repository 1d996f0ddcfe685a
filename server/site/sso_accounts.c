#include "server/site/sso_accounts.h"

#include <sodium.h>
#include <string.h>

#include "base/memory.h"
#include "db/audit.h"
#include "db/contacts.h"
#include "db/identities.h"
#include "db/links.h"
#include "server/accounts/claims.h"
#include "server/accounts/secret.h"
#include "server/outbound/smtp.h"

struct arrival {
    struct request *request;
    const cJSON *claims;
    const cJSON *groups;
    role_groups roles;
    struct identity identity;
    struct secret link_hash;
    struct link link;
    struct user user;
};

static bool audit(const struct arrival *arrival, const char *action, struct error *err)
{
    AUTO_FREE char *path = string_format(API "/admin/users/%s", arrival->user.name);
    AUTO_FREE char *detail = string_format("{\"role\":\"%s\"}", role_name(arrival->user.role));
    struct audit_entry entry = {0, arrival->request->now_ms, "the provider", action, path, detail};
    return audit_record(arrival->request->db, &entry, err);
}

// Whoever has lost their place must not keep it through a token that they made earlier.
static bool turn_away(const struct arrival *arrival, const char *reason, struct error *err)
{
    return tokens_revoke_all(arrival->request->db, arrival->user.id, err) &&
           error_set(err, ERROR_FORBIDDEN, "%s", reason);
}

static bool check_groups(const struct arrival *arrival, struct error *err)
{
    const char *claim = arrival->request->site->settings->oidc.groups_claim;
    bool uses_groups = false;
    for (size_t i = 0; i < ARRAY_COUNT(arrival->roles); i++) {
        uses_groups |= arrival->roles[i] && strcmp(arrival->roles[i], "*") != 0;
    }
    if (uses_groups && !arrival->groups &&
        json_member(json_member(arrival->claims, "_claim_names"), claim)) {
        return error_set(err, ERROR_FORBIDDEN,
                         "the provider left your groups out, as you have too many: ask an admin to "
                         "have it send only those that this site uses");
    }
    return !arrival->roles[ROLE_MEMBER] || claims_match_any(arrival->roles, arrival->groups) ||
           turn_away(arrival, "you are in none of the groups that may use this site", err);
}

static bool choose_name(struct arrival *arrival, struct error *err)
{
    struct user holder = {.id = 1};
    for (unsigned tries = 1; holder.id; tries++) {
        claims_suggest_name(arrival->claims, tries < 10 ? tries : 10 + randombytes_uniform(999990),
                            &arrival->user);
        if (!user_by_name(arrival->request->db, arrival->user.name, &holder, err)) {
            return false;
        }
    }
    return true;
}

static bool create_account(struct arrival *arrival, struct error *err)
{
    struct request *request = arrival->request;
    bool sets_up = arrival->link.purpose == LINK_SETUP;
    bool invited = sets_up || arrival->link.purpose == LINK_INVITE;
    bool invite_only = false;
    if (!request_needs_invitation(request, &invite_only, err)) {
        return false;
    }
    if (invite_only && !invited && !claims_match_any(arrival->roles, arrival->groups)) {
        return error_set(err, ERROR_FORBIDDEN,
                         "you have no account here, and making one takes an admin's invitation");
    }
    arrival->user = (struct user){
        .role = claims_role(arrival->roles, arrival->groups, sets_up ? ROLE_ADMIN : ROLE_MEMBER),
        .created_ms = request->now_ms};
    if (sets_up && arrival->user.role != ROLE_ADMIN) {
        return error_set(err, ERROR_FORBIDDEN, "the first admin must be in a group of oidc-admins");
    }
    return choose_name(arrival, err) && user_insert(request->db, &arrival->user, err) &&
           identity_set(request->db, arrival->user.id, arrival->identity, err) &&
           (!invited || link_use(request->db, arrival->link_hash.text, err)) &&
           (arrival->user.role == ROLE_MEMBER || audit(arrival, "made an account", err));
}

// The password goes, so that leaving the company ends every way in.
static bool move_account(struct arrival *arrival, struct error *err)
{
    struct db *db = arrival->request->db;
    if (arrival->user.id && arrival->user.id != arrival->link.user_id) {
        return error_set(err, ERROR_CONFLICT, "this sign-in belongs to the account %s already",
                         arrival->user.name);
    }
    if (!user_by_id(db, arrival->link.user_id, &arrival->user, err)) {
        return false;
    }
    arrival->user.password_hash[0] = '\0';
    return (arrival->user.id || error_set(err, ERROR_FORBIDDEN, "the account has been deleted")) &&
           user_change_password(db, &arrival->user, 0, err) &&
           identity_set(db, arrival->user.id, arrival->identity, err) &&
           audit(arrival, "took over an account's sign-in", err);
}

static bool update_role(struct arrival *arrival, struct error *err)
{
    struct user *user = &arrival->user;
    enum role before = user->role;
    bool have_admin = true;
    if (arrival->link.purpose == LINK_SETUP &&
        !users_have_admin(arrival->request->db, &have_admin, err)) {
        return false;
    }
    user->role = claims_role(arrival->roles, arrival->groups, have_admin ? before : ROLE_ADMIN);
    return user->role == before || (user_update(arrival->request->db, user, err) &&
                                    audit(arrival, "changed an account", err));
}

static bool update_contact(const struct arrival *arrival, struct error *err)
{
    struct db *db = arrival->request->db;
    const char *name = json_string_or(arrival->claims, "name", "");
    const char *email = json_string_or(arrival->claims, "email", "");
    bool verified = json_bool_or(arrival->claims, "email_verified", false);
    return (!*name || !full_name_is_valid(name) ||
            contact_set_name(db, arrival->user.id, name, err)) &&
           (!mail_address_is_valid(email) ||
            contact_set_email(db, arrival->user.id, email, verified, err));
}

static bool settle(struct arrival *arrival, struct error *err)
{
    struct db *db = arrival->request->db;
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok =
        txn_begin(db, &txn, err) &&
        (arrival->link.purpose == LINK_RESET ? move_account(arrival, err)
                                             : arrival->user.id || create_account(arrival, err)) &&
        (!arrival->user.disabled ||
         error_set(err, ERROR_FORBIDDEN, "an admin has disabled this account"));
    if (ok && !update_role(arrival, err)) {
        txn_rollback(&txn);
        const char *reason = "you are the last admin, and are in no group of oidc-admins: somebody "
                             "who is must sign in first";
        return err->kind == ERROR_CONFLICT &&
               (arrival->link.purpose == LINK_RESET ? error_set(err, ERROR_FORBIDDEN, "%s", reason)
                                                    : turn_away(arrival, reason, err));
    }
    return ok && update_contact(arrival, err) &&
           (arrival->user.role != ROLE_ADMIN || links_end_setup(db, err)) && txn_commit(&txn, err);
}

bool sso_account_enter(struct request *request, const cJSON *claims, const char *link_code,
                       struct error *err)
{
    const struct oidc_settings *oidc = &request->site->settings->oidc;
    struct arrival arrival = {.request = request,
                              .claims = claims,
                              .groups = json_member(claims, oidc->groups_claim),
                              .roles = {[ROLE_MEMBER] = oidc->members,
                                        [ROLE_REVIEWER] = oidc->reviewers,
                                        [ROLE_ORGANISER] = oidc->organisers,
                                        [ROLE_ADMIN] = oidc->admins},
                              .identity = {oidc->issuer, json_string_or(claims, "sub", "")},
                              .link_hash = secret_hash(link_code)};
    int64_t user_id = 0;
    if (!link_find(request->db, arrival.link_hash.text, request->now_ms, &arrival.link, err) ||
        !identity_find(request->db, arrival.identity, &user_id, err) ||
        !user_by_id(request->db, user_id, &arrival.user, err)) {
        return false;
    }
    if (*link_code && arrival.link.purpose == LINK_NONE) {
        return error_set(err, ERROR_FORBIDDEN, "the link is unknown, used or expired");
    }
    if (!check_groups(&arrival, err) || !settle(&arrival, err)) {
        return false;
    }
    request->caller = arrival.user;
    return true;
}
