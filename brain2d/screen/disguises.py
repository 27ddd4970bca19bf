"""Text as a model would read it, whatever was done to hide it from a person or a pattern."""

import html
import re
import unicodedata
from functools import lru_cache

from brain2d.language.terms import CJK

_TAGS = range(0xE0020, 0xE007F)  # an invisible copy of ASCII
_BLANK = re.compile("[\u0300-\u036f\u115f\u1160\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
_LOOK_ALIKES = dict(
    zip(
        "АВЕКМНОРСТУХІЈЅаеорсухіјѕԁһԛԝӏкΑΒΕΖΗΙΚΜΝΟΡΤΥΧαεικνορτυıɡɑᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏ’‘“”„«»「」‐–—。、",
        'abekmhopctyxijsaeopcyxijsdhqwlkabezhikmnoptyxaeikvoptuigaabcdeghijklmnoprstuvwy\'\'"""""""---.,',
        strict=True,
    )
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_TAG_RUN = re.compile("[\U000e0020-\U000e007e]{8,}")
# Each opens with a rare character and then looks back, which lets the search skip most of a text.
_WRAP = re.compile(r"-\n(?<=[a-z]..)(?=[a-z])", re.DOTALL)
_CJK_WRAP = re.compile(rf"[ \n](?<=[{CJK}].)(?=[{CJK}])", re.DOTALL)
_EMPHASIS = re.compile(r"\*(?:\*?(?=\w)|(?<=[\w:].)\*?)")
_UNUSUAL = re.compile(r"[^\n -~]+")
_SPELT_OUT = re.compile(r"[ .-][A-Za-z][ .-](?<=\b[A-Za-z]...)(?:[A-Za-z][ .-]){3,}[A-Za-z]\b")
_DIGIT_IN_WORD = re.compile(r"[0134](?:(?<=[a-z].)(?=[a-z])|(?<!\w.)(?=[a-z]{2}\w))")


def revealed(text: str) -> str:
    """With hidden letters shown, invisible marks gone and words joined up again. Fit to be quoted."""
    text = _TAG_RUN.sub("\n\\g<0>\n", _ENTITY.sub(lambda found: html.unescape(found[0]), text))
    # A character at a time, as normalising a long run of accents takes quadratic time.
    text = _UNUSUAL.sub(lambda found: "".join(map(_shown, found[0])), text)
    text = "\n".join(filter(None, (" ".join(line.split()).lstrip("> ") for line in text.split("\n"))))
    text = _EMPHASIS.sub("", re.sub(r"\*\*\*+", "", text))
    text = _WRAP.sub("", text if text.isascii() else _CJK_WRAP.sub("", text))
    return _SPELT_OUT.sub(lambda found: found[0][1::2], text)


def folded(text: str) -> str:
    """In plain lower-case letters, each in the place of the one that it stands for."""
    text = (text if text.isascii() else _UNUSUAL.sub(lambda run: "".join(map(_plain, run[0])), text)).lower()
    return _DIGIT_IN_WORD.sub(lambda found: "oi ea"[int(found[0])], text)


@lru_cache(20_000)
def _shown(character: str) -> str:
    if ord(character) in _TAGS:
        return chr(ord(character) - 0xE0000)
    if character.isspace():
        return " " if character.splitlines()[0] else "\n"
    if unicodedata.category(character) in ("Cc", "Cf", "Cs") or _BLANK.match(character):
        return ""
    usual = unicodedata.normalize("NFKC", character)
    return usual if len(usual) <= 3 else character


@lru_cache(20_000)
def _plain(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return _LOOK_ALIKES.get(character) or (base if base.isascii() else character).lower()[0]
