"""Dates and times in digits alone, which every language shares."""

from brain2d.language.dates import reckon
from brain2d.language.dates.grammar import Kind, Rule

# Not a price, and not a piece of a longer number, code or path.
ALONE = r"(?<![$€£¥#+/_=.])(?<![0-9][,:])(?<![a-z0-9]-)"
ENDS = r"(?![/_%€°]|[.,:-][0-9])"
FRACTION = r"(?:1/2|[12]/3|[1-3]/4|[1-5]/5|[1357]/8|(?:10|[1-9])/10|1?[13579]/16)(?![0-9])"

DATES = (
    Rule(
        rf"{ALONE}<year>(?P<_>[-/.])<month:number>(?P=_)<day>(?:t<hour>:<minute:mm>(?::[0-9]{{2}})?|{ENDS})",
        reckon.calendar_day,
    ),
    Rule(rf"{ALONE}<first>(?P<_>[-/.])<second>(?P=_)<year>{ENDS}", reckon.numeric),
    Rule(rf"{ALONE}<first>/<second>/<year:yy>{ENDS}", reckon.numeric),
    Rule(
        rf"{ALONE}(?=[0-9]{{2}}.[0-9]{{2}})<first>[.-]<second>[.-]<year:yy>{ENDS}", reckon.numeric, Kind.WEAK
    ),
    # After "at" or "by", 5.12 is as likely a time, and after "for" a price.
    Rule(rf"(?:(?<=\bon\s)|(?<=\bdue\s))<first>\.<second>{ENDS}(?=$|\s?[^\s\w]|\n| at )", reckon.numeric),
    Rule(rf"{ALONE}(?!24/7|{FRACTION})<first>/<second>{ENDS}", reckon.numeric),
    Rule(rf"{ALONE}(?={FRACTION})<first>/<second>{ENDS}", reckon.numeric, Kind.WEAK),
)
TIME = rf"{ALONE}<hour>:<minute:mm>(?::[0-9]{{2}})?(?: ?- ?[0-9]{{1,2}}:[0-9]{{2}})?{ENDS}"
