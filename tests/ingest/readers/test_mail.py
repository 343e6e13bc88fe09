from email.message import EmailMessage

import pytest
from support.documents import get_paragraphs

from asergraph.core.errors import InputError
from asergraph.ingest.readers import IncompleteFile

HEADER = "From: a@example.org\nSubject: Delay\nMessage-ID: <1@example.org>\nDate: Wed, 1 May 2024 09:00:00 +0000\n"


@pytest.mark.parametrize(
    "body",
    [
        "We left.\n\n> You stayed.\n",
        "On Monday, b@example.org\nwrote:\n\n> You stayed.\n>> We ran.\n\nWe left.\n",
        "We left.\n\n-----Original Message-----\nFrom: b@example.org\n\nYou stayed.\n",
        "We left.\n\nFrom: b@example.org\nSent: Monday\n\nYou stayed.\n",
        "We left.\n-- \nWe sell lamps.\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_quotations_and_signatures_are_omitted(read_content, body, newline):
    [message] = read_content("a.eml", f"{HEADER}\n{body}".replace("\n", newline))
    assert (message.id, message.text) == ("1@example.org", "We left.")
    assert message.metadata == {"from": "a@example.org", "subject": "Delay", "date": "2024-05-01T09:00:00+00:00"}


def test_forwarded_text_is_kept(read_content):
    body = "See below.\n\n---------- Forwarded message ---------\nFrom: b@example.org\nDate: Monday\n\nWe left.\n"
    assert get_paragraphs(read_content("a.eml", f"{HEADER}\n{body}")) == ["See below.", "We left."]


def test_mime_parts(read_content, caplog):
    message = EmailMessage()
    message.set_content("Zoë left.", charset="iso-8859-1", cte="base64")
    message.add_alternative("<p>Zoë left.</p>", subtype="html")
    message.add_attachment("We hid.", filename="notes.txt")
    assert get_paragraphs(read_content("a.eml", bytes(message))) == ["Zoë left."]
    assert "attachments are not read (1)" in caplog.text
    [truncated] = read_content("a.eml", bytes(message)[:-60])
    assert isinstance(truncated, IncompleteFile)
    html = f'{HEADER}Content-Type: text/html\n\n<p>We left.<blockquote type="cite">You stayed.</blockquote>'
    assert get_paragraphs(read_content("a.eml", html)) == ["We left."]


def test_quoted_printable_with_padded_lines(read_content):
    content = f"{HEADER}Content-Transfer-Encoding: quoted-printable\n\nZo=C3=AB le=  \nft.\n"
    assert get_paragraphs(read_content("a.eml", content)) == ["Zoë left."]


def test_mailbox(read_content):
    messages = [
        "Subject: A\n\nWe left.\n>From there we walked.\n\nFrom noon on it rained.\n",
        "Content-Type: application/pkcs7-mime\n\nMIAG\n",
        "Content-Type: text/plain; charset=unknown-8\n\nWe hid.\n",
        "Subject: B\nDate: never\n\nWe ran.\n",
    ]
    content = "".join(f"From a@example.org Wed May  1 09:00:00 2024\n{message}\n" for message in messages)
    first, encrypted, undecodable, last = read_content("a.mbox", content)
    assert get_paragraphs([first, last]) == ["We left. From there we walked.", "From noon on it rained.", "We ran."]
    assert (encrypted.line, encrypted.reason) == (9, "the message is encrypted") and "unknown-8" in undecodable.reason


def test_text_without_a_header_is_rejected(read_content):
    with pytest.raises(InputError, match="not an e-mail message"):
        read_content("a.eml", "We left.\n")
