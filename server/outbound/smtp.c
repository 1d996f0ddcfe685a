#include "server/outbound/smtp.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/buffer.h"
#include "base/text.h"
#include "server/outbound/transfer.h"

#define SEND_LIMIT_S 60
#define LINE_BYTES 57 // which base64 spells in 76 letters
#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

bool mail_address_is_valid(const char *address)
{
    size_t local = strspn(address, ALPHANUMERIC ".#$&'*+-/=?^_`{}~");
    if (!local || address[local] != '@' || strlen(address) > MAIL_ADDRESS_MAX_BYTES) {
        return false;
    }
    const char *domain = address + local + 1;
    return strspn(domain, ALPHANUMERIC) && !domain[strspn(domain, ALPHANUMERIC ".-")] &&
           !strstr(address, "=?");
}

// In base64, no line of the text can be too long, or end the message.
static void compose(const char *from, const struct message *message, struct buffer *into)
{
    time_t seconds = message->created_ms / 1000;
    char date[64];
    strftime(date, sizeof date, "%a, %d %b %Y %T +0000", gmtime_r(&seconds, &(struct tm){0}));
    buffer_printf(into,
                  "Date: %s\r\nFrom: %s\r\nTo: %s\r\nSubject: %s\r\nMessage-ID: <%s%s>\r\n"
                  "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
                  "Content-Type: text/plain; charset=utf-8\r\n"
                  "Content-Transfer-Encoding: base64\r\n\r\n",
                  date, from, message->to, message->subject, message->id, strchrnul(from, '@'));
    AUTO_BUFFER struct buffer text = {0};
    for (const char *line = message->text; *line; line = text_next_line(line)) {
        buffer_printf(&text, "%.*s\r\n", (int)strcspn(line, "\n"), line);
    }
    for (size_t done = 0; done < text.bytes; done += LINE_BYTES) {
        char line[2 * LINE_BYTES];
        size_t left = text.bytes - done;
        sodium_bin2base64(line, sizeof line, (const unsigned char *)text.data + done,
                          left < LINE_BYTES ? left : LINE_BYTES, sodium_base64_VARIANT_ORIGINAL);
        buffer_printf(into, "%s\r\n", line);
    }
}

static size_t give_piece(char *into, size_t size, size_t count, void *context)
{
    struct buffer *rest = context;
    size_t bytes = rest->bytes < size * count ? rest->bytes : size * count;
    memcpy(into, buffer_text(rest), bytes);
    buffer_consume(rest, bytes);
    return bytes;
}

bool smtp_send(const struct smtp_settings *settings, const struct message *message,
               const atomic_bool *stopping, struct error *err)
{
    if (!mail_address_is_valid(message->to)) {
        return error_set(err, ERROR_INVALID, "the address is not a plain one, in ASCII");
    }
    AUTO_BUFFER struct buffer content = {0};
    compose(settings->from, message, &content);
    AUTO_TRANSFER struct transfer transfer;
    transfer_begin(&transfer, settings->url, settings->ca_file, SEND_LIMIT_S, stopping);
    CURL *curl = transfer.curl;
    if (settings->ca_file || !url_is_loopback(settings->url)) {
        curl_easy_setopt(curl, CURLOPT_USE_SSL, (long)CURLUSESSL_ALL);
    }
    if (settings->user) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, settings->user);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, settings->password);
    }
    struct curl_slist *recipients = curl_slist_append(NULL, message->to);
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, settings->from);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients);
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, give_piece);
    curl_easy_setopt(curl, CURLOPT_READDATA, &content);
    bool sent = transfer_perform(&transfer, err);
    curl_slist_free_all(recipients);
    // The codes below these are about the login or the commands, which an operator can mend.
    long status = transfer_status(&transfer);
    if (!sent && status >= 550 && status <= 554) {
        return error_set(err, ERROR_INVALID, "the mail server refused it, with code %ld", status);
    }
    return sent || error_prefix(err, "the mail server did not take it");
}
