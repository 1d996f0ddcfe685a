"""mail_server.py CERTIFICATE KEY PASSWORD: aiosmtpd on loopback, until its input closes.

It prints its port, and then each message as a line of JSON. A line of input takes it down, or
brings it back.
"""

import asyncio
import email
import email.policy
import json
import logging
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult

certificate, key, password = sys.argv[1:]
tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain(certificate, key)
logging.disable(logging.WARNING)


class Printer:
    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.strict)
        read = {
            "to": envelope.rcpt_tos,
            "subject": message["Subject"],
            "text": message.get_content(),
        }
        print(json.dumps(read), flush=True)
        return "250 OK"


class Dropper(asyncio.Protocol):
    def connection_made(self, transport):
        transport.abort()


def authenticate(server, session, envelope, mechanism, login):
    return AuthResult(success=(login.login, login.password) == (b"judge", password.encode()))


async def main():
    up = True

    def connect():
        if not up:
            return Dropper()
        return SMTP(
            Printer(),
            hostname="mail",
            tls_context=tls,
            require_starttls=True,
            auth_required=True,
            authenticator=authenticate,
        )

    server = await asyncio.get_running_loop().create_server(connect, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        up = not up


asyncio.run(main())
