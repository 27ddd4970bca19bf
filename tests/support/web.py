"""A web site on loopback, with scripted routes, that records what it is asked."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

TITLE = "How tide pools survive the summer"
PARAGRAPHS = (
    "A tide pool is cut off from the sea twice a day, and in July its water can warm by twelve degrees "
    "before the tide returns. The animals that live there have to get through every one of those afternoons.",
    "Limpets clamp down on a scar that they have ground into the rock, which seals in a film of water. "
    "Anemones cover themselves with bits of shell that reflect the sun, and mussels crowd together so "
    "that each one shades its neighbours.",
    "Oxygen is the harder problem. Seaweed fills the pool with it by day and uses it up by night, so "
    "small fish such as the shanny crawl out before dawn and breathe air through their skin.",
    "Volunteers have logged the temperature of forty pools since 2011. Their records show that the "
    "shallowest pools now lose their sea slugs about three weeks earlier than they once did.",
)


def page(body, title="", head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def article(title=TITLE, paragraphs=PARAGRAPHS, extra="", head=""):
    """A blog post with the usual clutter round it. `extra` is HTML for the end of the post."""
    return page(
        f"""<div class="cookie-banner">We use cookies to improve your experience.
        <button>Accept all cookies</button></div>
        <header><nav><a href="/">Home</a> <a href="/archive">Archive</a> <a href="/login">Sign in</a></nav>
        </header><main><article><h1>{title}</h1>
        {"".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)}{extra}</article>
        <section id="comments"><h2>Comments</h2><p>Great post, thanks for sharing!</p></section></main>
        <footer>Copyright 2019 Shore Notes. <a href="/privacy">Privacy policy</a></footer>""",
        f"{title} | Shore Notes",
        f"""<meta property="og:site_name" content="Shore Notes"><meta name="author" content="Maren Okafor">
        <meta property="article:published_time" content="2025-07-14T09:00:00Z">{head}""",
    )


class Site:
    """`with Site() as site: url = site.serve("/post", article())`. Any other path is a 404."""

    def __init__(self):
        self.routes = {}  # a path, to a function of the request handler
        self.requests = []  # paths with their queries, in order
        self.headers = []
        self.closing = threading.Event()  # a route that stalls waits on this
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.headers.append(self.headers)
                route = site.routes.get(urlsplit(self.path).path.rstrip("/"))
                with suppress(ConnectionError):
                    route(self) if route else self.send_error(404)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/"):
        return f"http://127.0.0.1:{self.port}{path}"

    def route(self, path, answer):
        """Let `answer(handler)` write the response; with or without a last slash, whatever the query."""
        self.routes[path.rstrip("/")] = answer
        return self.url(path)

    def serve(self, path, body="", content_type="text/html; charset=utf-8", status=200, headers=None):
        data = body.encode() if isinstance(body, str) else body
        fields = {"Content-Type": content_type, "Content-Length": len(data), **(headers or {})}

        def answer(handler):
            handler.send_response(status)
            for name, value in fields.items():
                if value is not None:
                    handler.send_header(name, str(value))
            handler.end_headers()
            handler.wfile.write(data)

        return self.route(path, answer)

    def redirect(self, path, to, status=302):
        return self.serve(path, status=status, headers={"Location": to})

    def stall(self, path):
        """A dead link: the request is taken and never answered."""
        return self.route(path, lambda _: self.closing.wait())
