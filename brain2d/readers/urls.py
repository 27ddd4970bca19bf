"""What an address tells without being fetched. Nothing here raises, whatever the string."""

import re
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from brain2d.vault.single_use import is_single_use

_TRACKING = re.compile(
    r"(utm|mtm|pk|hsa|oly|vero)_\w+|(fb|g|d|ms|y|tw|tt)clid|[gw]braid|gad_source|srsltid|mc_[ce]id|igsh(id)?"
    r"|_hs(enc|mi)|_g[al]|mkt_tok|ref_(src|url)|s_cid|ck_subscriber_id|li_fat_id",
    re.IGNORECASE,
)
# Elsewhere, names as short as these may choose the page.
_SHARING = {
    "youtube.com": {"si", "feature", "pp"},
    "youtu.be": {"si", "feature"},
    "open.spotify.com": {"si"},
    "x.com": {"s", "t"},
    "twitter.com": {"s", "t"},
}
_YOUTUBE = ("youtube.com", "m.youtube.com", "music.youtube.com", "youtube-nocookie.com")
_VIDEO_PATHS = {
    "vimeo.com": r"/(channels/[^/]+/)?\d+",
    "player.vimeo.com": r"/video/\d",
    "tiktok.com": r"/(@[^/]+/video|t)/\w",
    "vm.tiktok.com": r"/\w",
    "instagram.com": r"/(reels?|tv)/.",
    "facebook.com": r"/(watch|reel/|[^/]+/videos/)",
    "fb.watch": r"/\w",
    "dailymotion.com": r"/video/\w",
    "dai.ly": r"/\w",
    "twitch.tv": r"/(videos|[^/]+/clip)/\w",
    "clips.twitch.tv": r"/\w",
    "ted.com": r"/talks/\w",
    "loom.com": r"/share/\w",
    "bilibili.com": r"/video/\w",
    "v.redd.it": r"/\w",
}


def domain(url: str) -> str:
    return (_split(url).hostname or "").rstrip(".").removeprefix("www.")


def cleaned(url: str) -> str:
    """The address without tracking parameters or credentials; the rest is spelled as it was."""
    parts, sharing = _split(url), _SHARING.get(domain(url), set())
    if not parts.netloc:
        return re.sub(r"(?<=//)[^/?#]*@", "", url.strip(), count=1)
    names = ((pair, pair.partition("=")[0]) for pair in parts.query.split("&") if pair)
    query = "&".join(pair for pair, name in names if not (_TRACKING.fullmatch(name) or name in sharing))
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query).geturl()


def identity(url: str) -> str:
    """A key that is equal for addresses of the same page. It is not itself an address."""
    if video := _youtube_id(url):
        return f"youtube.com/watch?v={video}"
    parts = _split(cleaned(url))
    if parts.scheme not in ("http", "https") or not parts.netloc:
        return cleaned(url)
    try:
        host = domain(url).encode("idna").decode()
        port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
    except ValueError:
        host, port = parts.netloc.lower(), ""
    path = "/".join(_respelled(step) for step in parts.path.rstrip("/").split("/"))
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
    query = urlencode(sorted(pairs, key=lambda pair: pair[0]), errors="backslashreplace")
    route = parts.fragment.partition(":~:")[0].rstrip("/")
    routes = route.startswith("!") or "/" in route or (route and is_single_use(url))  # it may be the token
    return f"{host}{port}{path}{'?' if query else ''}{query}{f'#{route}' if routes else ''}"


def is_video(url: str) -> bool:
    """Whether this is the page of one video on a well-known site."""
    path = _VIDEO_PATHS.get(domain(url).removeprefix("m."))
    return bool(_youtube_id(url) or (path and re.match(path, _split(url).path)))


def _youtube_id(url: str) -> str | None:
    parts, host = _split(url), domain(url)
    if host == "youtu.be":
        found = re.match(r"/([\w-]+)", parts.path)
    elif host not in _YOUTUBE:
        return None
    elif parts.path.rstrip("/") == "/watch":
        found = re.search(r"(?:^|&)v=([\w-]+)", parts.query)
    else:
        found = re.match(r"/(?:shorts|embed|live|v)/(?!videoseries)([\w-]+)", parts.path)
    return found[1] if found else None


def _respelled(step: str) -> str:
    return quote(unquote(step, errors="surrogateescape"), safe="", errors="backslashreplace")


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url.strip())
    except ValueError:
        return SplitResult("", "", url, "", "")
