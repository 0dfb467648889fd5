import mailbox
from email.message import EmailMessage

import pytest

BODIES = [
    ("utf-8", "8bit", "Grüße\n\nFrom here on it is fine."),
    ("gbk", "base64", "会议改到明天下午。"),
    ("iso-8859-2", "quoted-printable", "Zażółć gęślą jaźń"),
]
TEXTS = [f"Café 通知 {number}\n{body}" for number, (_, _, body) in enumerate(BODIES)]


def messages():
    for number, (charset, transfer, body) in enumerate(BODIES):
        message = EmailMessage()
        message["Subject"], message["From"] = f"Café 通知 {number}", "a@example.org"
        message["Date"] = "Tue, 2 Jan 2024 10:00:00 +0800"
        message.set_content(body, charset=charset, cte=transfer)
        if number == 1:
            message.add_alternative("<p>the same again</p>", subtype="html")
            message.add_attachment("attached words", filename="a.txt")
        yield message


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_mbox(read, save, tmp_path, line_end):
    box = mailbox.mbox(tmp_path / "made")
    for message in messages():
        box.add(message)
    box.close()
    documents = read(
        save("Inbox.mbox" if line_end == b"\r" else "Inbox", (tmp_path / "made").read_bytes().replace(b"\n", line_end))
    )
    assert documents.content == TEXTS
    assert (documents.columns["date"][0], documents.columns["author"][0]) == (
        "2024-01-02T10:00:00+08:00",
        "a@example.org",
    )


def test_maildir(read, tmp_path):
    box = mailbox.Maildir(tmp_path / "mail")
    for message in messages():
        box.add(message)
    documents = read(tmp_path / "mail")
    assert (sorted(documents.content), documents.labels) == (TEXTS, None)


def test_html_mail_and_raw_headers(read, save):
    message = "Subject: 朱镕基\nContent-Type: text/html; charset=gb2312\n\n<style>p{}</style><p>你好</p><p>再见</p>"
    assert read(save("a.eml", message, "gbk")).content == ["朱镕基\n你好\n\n再见"]


def test_a_message_that_cannot_be_decoded_keeps_its_row(read, save, counted):
    template = b"From a Tue Jan  2 10:00:00 2024\nSubject: s\nContent-Type: text/plain; charset=%s\n\n%s\n\n"
    bodies = [
        (b"utf-8", "会议改到明天".encode("gbk")),
        (b"gbk", b"\xff\xfe\xff"),
        (b"nonsense", b"From me\nto: you"),
    ]
    documents = read(save("a.mbox", b"".join(template % body for body in bodies)))
    assert documents.content == ["s", "s", "s\nFrom me\nto: you"]
    assert counted(documents, "cannot be decoded") == 2


def test_an_mbox_that_stops_in_mid_line_is_noted(read, save, counted):
    message = "From a Tue Jan  2 10:00:00 2024\nSubject: s\n\nthe whole body\n\n"
    assert not read(save("whole.mbox", 2 * message)).counts
    assert counted(read(save("cut.mbox", message + message[:-5])), "cut short") == 1
