// The outbox, as admins see it. They never see a mail's text, which may hold somebody's link.
#include "server/api/handlers.h"
#include "server/site/mailer.h"

bool admin_outbox_get(struct request *request, struct error *err)
{
    struct page page;
    return request_page(request, &page, err) && outbox_list(request->db, page, request->reply, err);
}

bool admin_outbox_retry(struct request *request, struct error *err)
{
    mailer_wake(request->site);
    return outbox_hurry(request->db, request->now_ms, err);
}
