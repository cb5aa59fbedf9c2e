from email import message_from_string, policy

import pytest

import temporal_sp as tsp
from temporal_sp.runtime.errors import InputError
from tests.formats.reading import created, parts, read

FIRST, SECOND = "The pump failed yesterday and the cellar flooded.", "We replaced it today."
EARLY, LATE = "Tue, 5 Mar 2024 09:15:00 +1000", "Wed, 6 Mar 2024 23:30:00 -0800"


def mail(body, date=LATE, subject="Re: Pump", headers=""):
    return f"From: Bo <bo@example.org>\nDate: {date}\nSubject: {subject}\n{headers}\n{body}\n"


def messages(document):
    dates = (block.date[:16] for block in document.blocks if block.kind == "message")
    return [(date, " ".join(text.split())) for date, text in zip(dates, parts(document, "message"), strict=True)]


@pytest.mark.parametrize(
    "body",
    [
        f"{SECOND}\n\nOn Tue, Mar 5, 2024 at 9:15\u202fAM Ann Lee <\nann@example.org> wrote:\n\n> {FIRST}",
        f"On 5 Mar 2024, at 09:15, Ann wrote:\n> {FIRST}\n\n{SECOND}\n-- \nBo, who joined in 2019",
        f"{SECOND}\n\n-----Original Message-----\nFrom: Ann\nSent: Tuesday, March 5, 2024 9:15 AM\nTo: Bo;\n"
        f"cy@example.org\nSubject: Pump\n\n{FIRST}",
        f"{SECOND}\n\nBegin forwarded message:\n\n> From: Ann\n> Subject: Pump\n> Date: {EARLY}\n>\n> {FIRST}",
        f"<div>{SECOND}</div><div>On 2024-03-05 09:15, Ann wrote:<br></div><blockquote><p>{FIRST}</blockquote>",
        f"<p>{SECOND}<hr><div><b>From:</b> Ann<br><b>Sent:</b> 05 March 2024 09:15<br></div><p>{FIRST}",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_message_has_its_own_date(tmp_path, body, line_end):
    content = mail(body, headers="Content-Type: text/html\n" * body.startswith("<")).replace("\n", line_end)
    document = read(tmp_path, "a.eml", content)
    assert messages(document) == [("2024-03-05T09:15", f"Pump {FIRST}"), ("2024-03-06T23:30", SECOND)]
    assert (created(document), parts(document, "heading")) == ("2024-03-06T23:30:00", ["Pump"])


def test_attached_mail_is_read_and_other_attachments_are_named(tmp_path, caplog):
    message = message_from_string(mail(SECOND, headers="Content-Type: text/plain\n"), policy=policy.default)
    message.add_attachment(message_from_string(mail(FIRST, EARLY, "Pump"), policy=policy.default))
    message.add_attachment(b"%PDF-", "application", "pdf", filename="bill.pdf")
    assert [text for _, text in messages(read(tmp_path, "a.eml", message.as_bytes()))] == [f"Pump {FIRST}", SECOND]
    assert "'bill.pdf' is not read" in caplog.text


def test_a_mailbox_is_a_document_a_thread_and_quotes_count_once(tmp_path):
    quoting = f"On 5 Mar 2024, Ann wrote:\n> The pump failed\n> yesterday\n\n{SECOND}\n>From now on it runs."
    sent = [
        mail(quoting, headers="Message-ID: <2@a>\nIn-Reply-To: <1@a>\n"),
        mail("Lunch was late.", subject="Lunch"),
        *[mail(FIRST, EARLY, "Pump", "Message-ID: <1@a>\n")] * 2,
        mail("It was cold.", subject="RE: lunch"),
    ]
    (tmp_path / "a.mbox").write_text("".join(f"From bo@example.org Tue Mar  5 09:15:00 2024\n{one}\n" for one in sent))
    pump, lunch = tsp.corpus(tmp_path / "a.mbox")
    assert (pump.id, lunch.id, len(messages(lunch))) == ("a-1", "a-2", 2)
    assert [text for _, text in messages(pump)] == [f"Pump {FIRST}", f"{SECOND} From now on it runs."]


def test_bodies_and_subjects_are_decoded(tmp_path):
    headers = "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable \n"
    content = mail("The caf=E9=92s sh= \nut.", subject="=?utf-8?b?Q2Fmw6k=?=", headers=headers)
    assert read(tmp_path, "a.eml", content).text == read(tmp_path, "saved", f"MIME-Version: 1.0\n{content}").text
    assert tsp.read(tmp_path / "a.eml").text == "Café\n\nThe café’s shut."


@pytest.mark.parametrize(
    ("date", "value"),
    [("March 5, 2024 9:15 PM", "2024-03-05T21:15"), ("5 Mar 2024 21:15 GMT", "2024-03-05T21:15"), ("?", "")],
)
def test_dates_as_other_programs_write_them(tmp_path, date, value):
    assert messages(read(tmp_path, "a.eml", mail(FIRST, date)))[0][0] == value


def test_someone_who_wrote_something_opens_no_message(tmp_path):
    body = "On 5 March 2024 the council wrote:\n\nThe road is shut.\n\nFrom: the gate\nTo: the mill"
    assert read(tmp_path, "a.eml", mail(body)).text == f"Pump\n\n{body}"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "not mail"), (FIRST, "not mail"), (mail("x", headers="Content-Type: application/pkcs7-mime\n"), "encrypted")],
)
def test_refusals(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"a.eml: .*{cause}"):
        read(tmp_path, "a.eml", content)
