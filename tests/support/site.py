"""A small site on 127.0.0.1 for real crawlers. Its front page links to every other page."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

PAGES = [
    "/docs/a.html", "/docs/B.HTML", "/docs/old/c.html", "/docs/old/keep/d.html", "/docs/e.pdf",
    "/img/f.gif", "/img/g.GIF?v=2", "/img/h1.png", "/img/h22.png", "/blog/?page=2", "/blog/2026/i",
    "/it's.html", "/q?a=1&b=2", "/~j/k.html", "/cost$/l.html", "/m%2Fn.html",
]  # fmt: skip
#: Pages that the front page does not lead to, with their links.
LINKS = {
    "/docs/hub": ["/docs/a.html", "/img/f.gif"],
    "/flaky": ["/docs/a.html", "/img/f.gif"],
    "/odd": ["/a b", "/c%20d", "/e.pdf#page=2"],
}
SITEMAPS = {
    "/index.xml": ("sitemapindex", "sitemap", ["/to/pages.xml"]),
    "/pages.xml": ("urlset", "url", ["/docs/a.html", "/img/f.gif"]),
}


@dataclass
class Site:
    url: str
    requested: list = field(default_factory=list)
    links: dict = field(default_factory=lambda: LINKS)

    def accepted_by(self, scope):
        return {unquote(page) for page in PAGES if scope.matches(self.url + page)}

    @property
    def fetched(self):
        return set(map(unquote, self.requested)) - {"/", "/robots.txt"}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # a connection that finds the queue full waits for a second


def _sitemap(origin, root, entry, paths):
    entries = "".join(f"<{entry}><loc>{origin}{path}</loc></{entry}>" for path in paths)
    return f"<{root}>{entries}</{root}>".encode()


@contextmanager
def served():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requested.append(self.path)
            links = PAGES if self.path == "/" else site.links.get(self.path, [])
            body = "".join(f'<a href="{escape(link, quote=False)}">link</a>\n' for link in links)
            body = f"<html><body>{body}</body></html>".encode()
            if self.path in SITEMAPS:
                body = _sitemap(site.url, *SITEMAPS[self.path])
            is_redirect = self.path.startswith("/to/")
            fails = self.path == "/flaky" and site.requested.count(self.path) == 1
            self.send_response(302 if is_redirect else 503 if fails else 200)
            if is_redirect:
                self.send_header("Location", self.path.removeprefix("/to"))
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        site = Site(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield site
        server.shutdown()


#: Of both shapes: plain lists, and those that need lookahead.
SCOPES = [
    "*/docs/* and not (*/old/* and not */keep/*) or *'* or query:*&b=*",
    "(*/img/* or */blog/* or *$*) and not (ext:gif or *h?.png)",
    "not *.html and not query has page=2,V=2*,a=2",
    "not *",
]
