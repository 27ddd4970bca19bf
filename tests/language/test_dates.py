import re
from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.language.dates import LAPSED, date_order, find_due, mentions
from brain2d.language.dates.grammar import fold

NOW = datetime(2026, 6, 10, 9, 0)  # a Wednesday


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


def read(text, now=NOW, order=None):
    due = find_due(text, now, order)
    return due and f"{due.day} {due.time or ''}".strip().removeprefix("2026-")


ENGLISH = """
finish the Q1 report by Friday | 06-12
BINS OUT THURSDAY | 06-11
gym tues | 06-16
haircut sat | 06-13
market on Sun | 06-14
Mon: bins | 06-15
vet Sat 10am | 06-13 10:00
bins Wednesday | 06-10
standup Wednesday 8am | 06-17 08:00
this Friday | 06-12
this coming Wednesday | 06-17
next Friday | 06-19
next Tuesday | 06-16
Thursday next week | 06-18
next week on Monday | 06-15
Friday in two weeks | 06-26
a week on Friday | 06-19
Friday week | 06-19
a week tomorrow | 06-18
two weeks from today | 06-24
pay it today | 06-10
bins tonight | 06-10
ring mum 2moro | 06-11
tmrw: bank | 06-11
the day after tomorrow | 06-12
send deck EOD | 06-10
send deck by EOD Friday | 06-12
send deck tomorrow by end of day | 06-11
timesheet by EOW | 06-12
by the end of next week | 06-19
invoice end of month | 06-30
invoice by month-end | 06-30
by end of the quarter | 06-30
by the end of the year | 12-31
by end of March | 2027-03-31
essay due next week | 06-19
mow the lawn this weekend | 06-13
next weekend | 06-20
by the weekend | 06-13
chase in 3 days | 06-13
chase in three weeks | 07-01
in a fortnight | 06-24
in a couple of days | 06-12
in 2 months' time | 08-10
reply within 5 working days | 06-17
oven off in 90 minutes | 06-10 10:30
rent on the 3rd | 07-03
rent by the 31st | 07-31
rent on the first of next month | 07-01
MOT july 4 | 07-04
MOT 4 JULY | 07-04
MOT on the twenty-first of July | 07-21
MOT Jul. 4th, 2027 | 2027-07-04
MOT 4-Jul-27 | 2027-07-04
visa 3 May | 2027-05-03
visa 3 May at noon | 2027-05-03 12:00
conference 3-5 July | 07-03
Friday 19 June | 06-19
Fri 19th | 06-19
Friday the 3rd of July | 07-03
19 June (Friday) | 06-19
first Monday in July | 07-06
last Friday of the month | 06-26
ship 2026-07-04 | 07-04
ship 2026-07-04T06:30:00 | 07-04 06:30
renew 25/12 | 12-25
renew 12/25 | 12-25
renew 25/04 | 2027-04-25
renew 25.12.2026 | 12-25
rent is due on 25.12 | 12-25
dentist on 25.6 at 3pm | 06-25 15:00
renew 7/7 | 07-07
dentist tomorrow 3pm | 06-11 15:00
dentist at 3:30 p.m. on Friday | 06-12 15:30
dentist Friday at 3 | 06-12 15:00
dentist Friday at half past ten | 06-12 10:30
flight Friday 06:15 | 06-12 06:15
workshop Friday 11-1pm | 06-12 11:00
workshop Friday 2-4pm | 06-12 14:00
dinner Friday at 8 | 06-12 20:00
call tonight at 9 | 06-10 21:00
submit by midnight Friday | 06-12 23:59
July 4 5pm | 07-04 17:00
call the bank at 5pm | 06-10 17:00
call the bank at 8am | 06-11 08:00
look at 3 flats on Friday | 06-12
book the table for the 20th by Friday | 06-12
book the 7pm show on Saturday by Thursday | 06-11
moved from Tuesday to Thursday | 06-11
the review on Friday was pushed to Monday | 06-15
not Thursday, Friday | 06-12
draft by Monday, outline by Friday | 06-12
away from Friday to Monday | 06-12
print slides before Friday's meeting | 06-12
prepare for tomorrow's interview | 06-11
Met Sam on Monday, send the quote Friday | 06-12
Met Sam on Monday and need to reply Friday | 06-12
booked the dentist for Friday | 06-12
plumber said he will come Friday | 06-12
get the car serviced on Friday | 06-12
send signed lease Friday | 06-12
sofa is being delivered Friday | 06-12
got a fine, pay by the 20th | 06-20
May said to call on Friday | 06-12
order the cake three days before 4 July | 07-01
chase 2 working days after Friday | 06-16
pack the day before Saturday | 06-12
Tuesday two weeks from now | 06-23
post parcels before Christmas | 12-25
table on New Year's Eve | 12-31
paint the shed by Easter | 2027-03-28
lease ends 3 March in 2028 | 2028-03-03
lease ends 2027/Aug/02 | 2027-08-02
vet Monday 13th | 07-13
reply by the end of tomorrow | 06-11
pizza in half an hour | 06-10 09:30
"""

OTHER_LANGUAGES = """
llamar al banco mañana | 06-11
dentista mañana por la mañana a las 9 | 06-11 09:00
pagar la luz antes del viernes | 06-12
cita el 3 de julio a las cinco y media de la tarde | 07-03 17:30
recoger el paquete pasado mañana | 06-12
el martes de la semana que viene | 06-16
renovar dentro de dos semanas | 06-24
pagar a fin de mes | 06-30
limpiar el fin de semana | 06-13
pagar antes del 20 | 06-20
Zahnarzt morgen um 15 Uhr | 06-11 15:00
Müll rausbringen heute Abend | 06-10
morgen früh Brot kaufen | 06-11
Steuer bis Freitag abgeben | 06-12
Termin am 3. Juli um halb zehn | 07-03 09:30
Miete bis zum 1.7. zahlen | 07-01
nächste Woche Donnerstag Friseur | 06-18
übermorgen Paket abholen | 06-12
Antrag bis Ende des Monats | 06-30
in zwei Wochen nachfragen | 06-24
von Dienstag auf Donnerstag verschoben | 06-11
appeler le médecin demain à 14h30 | 06-11 14:30
payer le loyer avant vendredi | 06-12
rdv le 1er juillet | 07-01
dentiste mardi prochain | 06-16
relancer dans trois jours | 06-13
rendre le dossier d’ici la fin du mois | 06-30
appeler mon frère après-demain | 06-12
ligar para o banco amanhã às 10h | 06-11 10:00
pagar a conta até sexta | 06-12
consulta na segunda-feira | 06-15
pagar o aluguel até dia 20 | 06-20
entregar em 3 de julho | 07-03
daqui a duas semanas | 06-24
até o fim do mês | 06-30
明天下午三点看牙医 | 06-11 15:00
周五之前交报告 | 06-12
下周二开会 | 06-16
7月3号交房租 | 07-03
月底前续签 | 06-30
三天后取快递 | 06-13
今晚8点半打电话 | 06-10 20:30
会议从周二改到周四 | 06-11
20号之前交电费 | 06-20
明日の午後3時に歯医者 | 06-11 15:00
金曜日までに書類を提出 | 06-12
来週の火曜に電話する | 06-16
７月３日（金）に支払う | 07-03
今月末までに更新 | 06-30
2週間後に確認 | 06-24
20日までに振り込む | 06-20
"""

NO_DATE = """
May said the tiles are in
we may need 2 more
option 2 may work
give Jan 2 tickets
sell 2 sat navs
buy sun cream
sit in the sun
study for the SAT
corn on the cob
Q1 report
type up Friday's notes
notes from Monday
add 1/2 cup of flour
leave for 1/2 a day
rated 7/10
open 24/7
upgrade to 3.11.2
run the tests on 3.13
pay invoice 20260701
survive on 25.12 a day
upgrade to version 1.12.26
it costs $12.10
call 555-12-2026
call 020 7946 0958
ping 10.12.20.26
read https://example.com/2026/12/25/friday
try monday.com
open report-2026-12-25.pdf
paid the rent on Friday
Met Priya today
tiles arrived today
return the shoes I bought on Saturday
On Monday I called the bank
the demo on Friday went well
Tom said on Monday that it works
it was due on Friday
finished it in 3 days
last Friday
2 weeks ago
yesterday at 5pm
yoga every Tuesday at 7pm
the shop opens at 9am
open Mon-Fri
Black Friday deals
plan a Sunday roast
the 3rd floor printer
at first, nothing
read John 3:16
in 1½ weeks
sometime next week at 3pm
sometime in March
Friday after next
a week before the wedding
Christmas lights
31 June
Friday 20 June
invoice of 3 June
born 4 July 1990
pay by 03/04
book for Friday by 03/04 at 5pm
Call Morgen about the lease
Email Domingo
appeler mon frère
correr por la mañana
fui al médico el lunes
Guten Morgen sagen
Rechnung am Montag bezahlt
j'ai vu Paul lundi
pedir a segunda via do boleto
paguei a conta na sexta
上周五见了王芳
今天见了王芳
坐3号线
一周三次跑步
明日香に電話する
金曜日に田中さんに会った
毎週月曜はゴミの日
"""


@pytest.mark.parametrize(("text", "expected"), rows(ENGLISH) + rows(OTHER_LANGUAGES))
def test_reads(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("text", NO_DATE.strip().splitlines())
def test_invents_nothing(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("pay 07/08", "dmy", "08-07"),
        ("pay 07/08", "mdy", "07-08"),
        ("pay 07/08", "ymd", "07-08"),
        ("pay 07/08/26", "dmy", "08-07"),
        ("pay 07/08/26", "ymd", None),
        ("pay 25/12", "mdy", "12-25"),
        ("pay by 1/2", "dmy", "2027-02-01"),
        ("use 1/2 cup", "dmy", None),
        ("cut it by 1/2 inch", "mdy", None),
        ("about 3/4 there", "mdy", None),
    ],
)
def test_numeric_order(text, order, expected):
    assert read(text, order=order) == expected


@pytest.mark.parametrize(
    ("now", "text", "expected"),
    [
        (datetime(2027, 3, 9, 21, 30, tzinfo=timezone(timedelta(hours=-8))), "tomorrow", "2027-03-10"),
        (datetime(2026, 1, 31), "in a month", "02-28"),
        (datetime(2026, 12, 30), "2 Jan", "2027-01-02"),
        (datetime(2026, 1, 3), "28 Dec", None),
        (datetime(2026, 6, 14), "this weekend", "06-14"),
        (datetime(2026, 6, 13), "in 1 working day", "06-15"),
        (datetime(2027, 6, 1), "29 Feb", "2028-02-29"),
        (datetime.max, "tomorrow", None),
    ],
)
def test_counts_from_the_capture(now, text, expected):
    assert read(text, now) == expected


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("İ: finish the report by Friday", ["by Friday"]),
        ("On Friday call Zoë at 3pm", ["On Friday", "at 3pm"]),
        ("essay due on Friday, 19 June", ["due on Friday, 19 June"]),
        ("Steuer bis zum 3. Juli abgeben", ["bis zum 3. Juli"]),
        ("金曜日までに提出", ["金曜日までに"]),
        ("明天下午三点看牙医", ["明天下午三点"]),
    ],
)
def test_spans_cover_phrases_and_cues(text, phrases):
    assert [text[start:end] for start, end in find_due(text, NOW, None).spans] == phrases


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, None),
        ({"LANG": "C.UTF-8"}, None),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "POSIX"}, None),
        ({"LANG": "en_US.UTF-8", "LC_ALL": ""}, "mdy"),
        ({"LANG": "en_US.UTF-8", "LC_TIME": "en_GB.UTF-8"}, "dmy"),
        ({"LANG": "de_DE@euro"}, "dmy"),
        ({"LANG": "ja_JP.UTF-8"}, "ymd"),
        ({"LANG": "en_CA.UTF-8"}, None),
    ],
)
def test_locale_order(monkeypatch, variables, expected):
    for name in ("LC_ALL", "LC_TIME", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert date_order("locale") == expected


def test_finds_a_date_at_the_end_of_a_long_text():
    assert read("word " * 20_000 + "1" * 50_000 + " " * 50_000 + "pay by Friday") == "06-12"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pay the fine by 5 June 2026", "06-05"),
        ("pay the fine by 5 June", "06-05"),
        ("pay the fine before 2026-04-20", "04-20"),
        ("essay due 29/05 at 4pm", "05-29 16:00"),
        ("Steuer bis zum 3. Juni 2026 abgeben", "06-03"),
        ("invoice due 2026-06-01, chase on Monday", "06-15"),
        ("paid the fine by 5 June 2026", None),
        ("pay the fine by 5 June 2025", None),
        ("reply to the letter of 5 June 2026", None),
        ("dentist on 5 June 2026", None),
        ("shred the post from before 1 June 2026", None),
        ("export the statements until 31 May", None),
    ],
)
def test_a_missed_deadline_is_overdue_and_no_other_past_date_is(text, expected):
    assert read(text) == expected


def is_missed_deadline(text, due, now, order):
    """Recent, and a fixed day: read on that day, the same words give it too."""
    said = " ".join(text[start:end] for start, end in due.spans)
    spoken = mentions.languages(fold(text))
    then = mentions.dates(fold(said), spoken, datetime.combine(due.day, now.timetz()), order)
    return now.date() - due.day <= LAPSED and due.day in {mention.day for mention in then}


WORDS = sorted(set(re.findall(r"\w+|\S", ENGLISH + OTHER_LANGUAGES + NO_DATE)))
PIECES = (
    st.sampled_from(WORDS)
    | st.sampled_from([" ", "\n", "/"])
    | st.integers(0, 40).map(str)
    | st.text(max_size=2)
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(PIECES, max_size=12),
    st.sampled_from(["", " "]),
    st.datetimes(),
    st.sampled_from([None, "dmy", "mdy", "ymd"]),
)
def test_any_text_gives_a_sound_answer_or_none(pieces, glue, now, order):
    text = glue.join(pieces)
    if due := find_due(text, now, order):
        assert type(due.day) is date
        assert due.day >= now.date() or is_missed_deadline(text, due, now, order)
        assert due.time is None or re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d", due.time)
        edges = [0, *(edge for span in due.spans for edge in span), len(text)]
        assert edges == sorted(edges)
