"""Whether a link is plainly single-use: opening it would sign in, confirm, unsubscribe or burn a secret.

Such a link names an act and carries a token for it. A page about the act has no token, or has the act in a
title. Nothing here opens a connection or raises, whatever the string.
"""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import unescape
from urllib.parse import parse_qsl, unquote, urlsplit

_LEAVING = r"unsub(scribe|scription)?|opt ?out|abmelden|abbestellen|d[eé]sinscri\w+|d[eé]sabonne\w+|baja"
_ACTS = (
    rf"{_LEAVING}|(auto ?)?log ?[io]n|sign ?(in|on)|auth|authenticate|oauth2?|oidc|sso|callback|magic"
    r"|passwordless|reset|recover|recovery|forgot|password|passwd|pwd?|unlock|verify|verifications?|validate"
    r"|confirm|confirmations?|activate|activations?|opt ?in|invites?|invitations?|accept|decline|approve"
    r"|approval|reject|deny|rsvp|redeem|claim|cancel|otp|2fa|mfa|one ?time|secret|burn"
    r"|anmelden|best(ae|ä)tig\w+|aktivier\w+|passwort|confirmar|confirmer|verificar|v[eé]rifier|activar"
    r"|activer|restablecer|r[eé]initialis\w+|redefinir"
)
# What else a route may say. Any other word makes it a title: "reset-your-router".
_ROUTE = (
    r"e?mail|account|users?|my|your|me|link|token|code|key|new|set|change|update|request|complete|finish|do|by"
    r"|with|via|to|and|one|click|list|all|address|phone|device|identity|subscription|newsletter|sign ?up"
    r"|registration|team|org|member|booking|order|appointment|attendance|page|form|action|handler"
    r"|wp|php|aspx?|html?|jsp|cgi|v\d"
)
_ACT = re.compile(rf"(({_ROUTE}) ?){{0,3}}({_ACTS})( ?({_ACTS}|{_ROUTE})){{0,3}}")
_LEAVES = re.compile(rf"\b({_LEAVING})\b")
_JOINS = re.compile(r"join|sessions?|respond|preferences|register|sign ?up")  # only with a named token
_READING = re.compile(
    r"blogs?|docs?|documentation|wiki|help|support|kb|faqs?|articles?|news|posts?|stor(y|ies)|guides?|tutorials?"
    r"|questions|issues|pull|blob|tree|commits?|search|tags?|topics?|reference|manual|learn|developers?|dictionary"
    r"|products?|dp|watch|comments|forums?|threads?|packages?|projects?|recipes?|books?|albums?|title|(19|20)\d\d"
)
_TOKEN = re.compile(r"(\w+ )*(\w*token|code|key|hash|sig|signature|ticket|secret|jwt|otp|auth)( \w+)?")
_WHO = re.compile(r"[a-z]|(\w+ )?[a-z]?id|e?mail|user|subscriber|recipient|contact|guest|list")
_SPENT_BY_USE = re.compile(
    rf"(?!auth|secret|sso|pw|password (code|key))({_ACTS})( password| link| email)? ?(token|code|key|hash)"
    r"|password reset \w+|oob ?code|otp|token hash|id token|oauth verifier|saml ?response"
)
_NO_TOKEN = re.compile(
    r"(utm|mc|mtm|pk|ref|redirect|return|client|code challenge|country|lang|language|promo)( \w+)*|\w*clid"
    r"|q|query|search|next|continue|state|nonce|scope|source|locale|hl|page"
)
_CHOOSES_ACT = {"action", "mode", "type", "do", "op", "act", "cmd", "a", "task", "view", "response"}
_SECRET_SITES = re.compile(
    r"(^|\.)(onetimesecret\.com|privnote\.com|pwpush\.com|yopass\.se|password\.link|1ty\.me|file\.io|wormhole\.app"
    r"|scrt\.link|burnernote\.com|send\.bitwarden\.(com|eu)|share\.1password\.com|send\.vis\.ee)$"
)

_NAMED = re.compile(
    rf"\b(({_ACTS}|single ?use)( (e?mail|account|secret|download))? ?(link|url)"
    rf"|link (to|for) ({_LEAVING}|log ?in|sign ?in|(reset|confirm|verify|activate|accept) (my|your|the|our))"
    r"|(only works|works only|valid only) once|(do not|don t|dont|never) (open|click|fetch)( it| this| yet|$)"
    r"|(anmelde|best(ae|ä)tigungs|aktivierungs|abmelde|einmal) ?link"
    r"|(lien|enlace|link) de (connexion|confirma\w+|r[eé]initialisation|acceso|acesso|verifica\w+))\b"
)
_ORDERED = re.compile(
    rf"\b({_LEAVING}|rsvp|password reset|(log|sign) ?in (here|with|to)"
    r"|(reset|confirm|verify|activate|accept) (\w+ ){0,2}(password|e ?mail|account|subscription|invit\w+))\b"
)
_DISCUSSED = re.compile(r"\b(article|post|essay|guide|tutorial|explain\w*|how|why|about|docs|paper|talk)\b")
_SHORT_CODE = re.compile(r"(?=.*\d)[A-Za-z\d]{6,}|(?=(\D*\d){3})[\w-]{5,}|[A-Z]{8,}|[^@\s]+@[^@\s]+")
_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_DEEPEST = 3  # a safe-link service around a tracker around the link


def is_single_use(url: str, beside: str = "") -> bool:
    """`beside` is what the owner wrote with the link, and may hold the link too."""
    link = _Link.of(url)
    return _tells(link, _DEEPEST) or _is_called_so(link, beside)


@dataclass(frozen=True)
class _Link:
    host: str
    steps: list[str]  # of the path, and of a route in the fragment
    pairs: list[tuple[str, str]]  # each name as lower-case words

    @classmethod
    def of(cls, url: str) -> "_Link":
        try:
            parts = urlsplit(url.strip()[:8000].replace("&amp;", "&"))
        except ValueError:
            return cls("", [], [])
        route, _, more = parts.fragment.partition(":~:")[0].partition("?")
        if "=" in route.rstrip("="):
            route, more = "", route
        elif "/" not in route and not _is_opaque(route):  # a section of the page
            route = ""
        pairs = parse_qsl(f"{parts.query}&{more}", keep_blank_values=True)
        return cls(
            (parts.hostname or "").rstrip("."),
            [unquote(step) for step in re.split(r"[/;]", f"{parts.path}/{route}") if step],
            [
                (_words(name), value) if value or not _is_opaque(name) else ("token", name)
                for name, value in pairs
            ],
        )

    @property
    def labels(self) -> list[str]:
        """Those before the site's own name."""
        return self.host.split(".")[:-2]

    @property
    def values(self) -> list[tuple[str, str]]:
        return [(name, value) for name, value in self.pairs if value and not _NO_TOKEN.fullmatch(name)]

    @property
    def has_named_token(self) -> bool:
        return any(_TOKEN.fullmatch(name) for name, _ in self.values)

    @property
    def is_for_reading(self) -> bool:
        return any(_READING.fullmatch(step.lower()) for step in (*self.labels, *self.steps[:-1]))


def _tells(link: _Link, depth: int) -> bool:
    if _SECRET_SITES.search(link.host) and not link.is_for_reading and any(map(_is_code, link.steps)):
        return True
    if _has_spent_value(link) or any(_acts(link, act, after) for act, after in _named_acts(link)):
        return True
    return depth > 0 and any(_tells(_Link.of(inner), depth - 1) for inner in _wrapped(link))


def _has_spent_value(link: _Link) -> bool:
    given = {name: value for name, value in link.pairs if value}
    return (
        any(_SPENT_BY_USE.fullmatch(name) and _is_code(value) for name, value in given.items())
        or (
            "state" in given and _is_opaque(given.get("code") or given.get("access token", ""))
        )  # OAuth's answer
        or (not link.steps and _is_opaque(given.get("token") or given.get("access token", "")))
    )


def _named_acts(link: _Link) -> Iterator[tuple[str, list[str]]]:
    """Each place that could name an act, with the steps that could be its token."""
    for number, step in enumerate(link.steps[:30]):
        yield _words(step), link.steps[number + 1 :]
    for label in link.labels:
        yield _words(label), link.steps
    for name, value in link.pairs[:30]:
        if name in _CHOOSES_ACT:
            yield _words(value), []
        elif not _NO_TOKEN.fullmatch(name) and name not in (
            "password",
            "passwd",
            "pw",
            "pwd",
            "auth",
            "secret",
        ):
            yield name, [value]


def _acts(link: _Link, act: str, after: list[str]) -> bool:
    if len(act) > 60:
        return False
    if _JOINS.fullmatch(act):
        return link.has_named_token and not link.is_for_reading
    if not _ACT.fullmatch(act):
        return False
    if link.has_named_token:
        return True
    names_someone = any(_WHO.fullmatch(name) or _is_opaque(value) for name, value in link.values)
    if _LEAVES.search(act):  # often needs no token, and one visit is enough
        return names_someone or any(map(_is_opaque, after)) or not link.is_for_reading
    return not link.is_for_reading and (names_someone or any(map(_is_code, after)))


def _wrapped(link: _Link) -> Iterator[str]:
    """The addresses that a tracker or a safe-link service has folded into this one."""
    path = "/".join(link.steps)
    values = [value for _, value in link.pairs[:30]]
    if inner := re.search(r"https?:/+(.+)", path, re.IGNORECASE):
        query = "&".join(f"{name}={value}" for name, value in link.pairs)
        yield f"https://{inner[1].partition('__/')[0]}?{query}"
    for value in values:
        if re.match(r"https?-3A__", value):  # Proofpoint's spelling
            yield unquote(value.replace("-", "%").replace("_", "/"))
        elif re.match(r"https?(:|%3A|%253A)|/", value, re.IGNORECASE):
            yield value if "/" in value[:7] else unquote(value)
    for packed in (*link.steps[:30], *values):
        for piece in re.findall(r"(?:aHR0c|eyJ)[\w+/-]{16,}", packed, re.ASCII)[
            :3
        ]:  # "http" or JSON in base64
            with suppress(ValueError):
                text = base64.urlsafe_b64decode(piece + "==").decode(errors="replace").replace("\\", "")
                yield from re.findall(r"https?://[^\s\"]+", unescape(text))[:3]


def _is_called_so(link: _Link, beside: str) -> bool:
    """The owner's word counts unless the address is plainly that of an article or of a front page."""
    said = _words(_ADDRESS.sub(" ", beside[:4000]).lower())
    pieces = [*link.steps, *(value for _, value in link.values)]
    if not said or not pieces:
        return False
    has_token = link.has_named_token or any(map(_is_code, pieces))
    titled = link.is_for_reading or any(map(_is_title, link.steps))
    if titled and not link.has_named_token:
        return False
    if _NAMED.search(said):
        return has_token or not _DISCUSSED.search(said)
    return has_token and bool(_ORDERED.search(said)) and not _DISCUSSED.search(said)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _is_title(step: str) -> bool:
    words = re.split(r"[-_ +]", step)
    return sum(word.isalpha() and (word.islower() or word.istitle()) for word in words) >= max(
        3, len(words) / 2
    )


def _is_code(text: str) -> bool:
    """Whether it could be a token, where one is expected: it is no word, title, version or file name."""
    return _is_opaque(text) or bool(_SHORT_CODE.fullmatch(text) and not _is_title(text))


def _is_opaque(text: str) -> bool:
    """Whether it looks random wherever it stands."""
    if not re.fullmatch(r"[\w.~=+:$!*-]{10,}", text, re.ASCII) or _is_title(text):
        return False
    changes = len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2})", text))
    return changes >= 2 or bool(
        re.search(r"[A-Za-z\d]{24}|\d{12}", text) and not re.search(r"[A-Z][a-z]{4}", text)
    )
