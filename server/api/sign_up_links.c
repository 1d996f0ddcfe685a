// Invitations to make an account.
#include "server/accounts/links.h"
#include "server/api/handlers.h"
#include "server/site/mails.h"

#define LABEL_MAX_BYTES 100
#define USES_MOST 10000
#define DAYS_MOST 365

bool admin_invitation_create(struct request *request, struct error *err)
{
    struct link link = {.purpose = LINK_INVITE, .uses = 1};
    int64_t days = LINK_INVITE_DAYS;
    if (!request_text(request, "label", LABEL_MAX_BYTES, &link.label, err) ||
        !request_text(request, "email", KIB, &link.email, err) ||
        !request_number(request, "uses", 1, USES_MOST, &link.uses, err) ||
        !request_number(request, "days", 1, DAYS_MOST, &days, err) ||
        (link.email &&
         (!mails_check_possible(request->site, err) || !mails_check_address(link.email, err)))) {
        return false;
    }
    // Signing up with it confirms the address.
    if (link.email && link.uses > 1) {
        return error_set(err, ERROR_INVALID, "an invitation that is mailed admits one person");
    }
    link.expires_ms = request->now_ms + days * DAY_MS;
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(request->db, &txn, err) &&
           link_issue_as(request->db, &link, request->reply, err) &&
           (!link.email || mails_add_invitation(request->site, link.email, request->reply, err)) &&
           txn_commit(&txn, err);
}

bool admin_invitations_get(struct request *request, struct error *err)
{
    struct page page;
    return request_page(request, &page, err) &&
           invitations_list(request->db, request->now_ms, page, request->reply, err);
}

bool admin_invitation_revoke(struct request *request, struct error *err)
{
    return invitation_delete(request->db, request->parameter, err);
}
