"""A Scrapy add-on that drops the requests that a filter rejects. It needs the extra `scrapy`."""

import logging
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from wildfilter.api.filter import Filter, node_of
from wildfilter.api.loading import load, parse
from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.extras import from_extra
from wildfilter.engine.explaining.decider import compile_decider

with from_extra("scrapy", "scrapy"):
    from scrapy import Request, signals
    from scrapy.crawler import Crawler
    from scrapy.exceptions import IgnoreRequest, NotConfigured
    from scrapy.http import Response
    from scrapy.http.request import NO_CALLBACK
    from scrapy.settings import BaseSettings
    from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
    from scrapy.spiders import SitemapSpider
    from scrapy.statscollectors import StatsCollector

__all__ = ["Addon"]

_logger = logging.getLogger(__name__)
_PRIORITY = 60  # after the offsite filter, and before a rejected host is asked for its robots.txt
_START_PRIORITY = 20  # after the other spider middlewares, which may change a start URL
_OPT_OUT = "dont_wildfilter"
# Spiders copy meta from one request to the next, so an exemption names the URL that it is for.
_EXEMPT_URL = "wildfilter_exempt_url"


class Addon:
    """The add-on. List it in `ADDONS`, and set `WILDFILTER` or `WILDFILTER_FILE`."""

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdefault_in_component_priority_dict(
            "DOWNLOADER_MIDDLEWARES", Middleware, _PRIORITY
        )
        settings.setdefault_in_component_priority_dict(
            "SPIDER_MIDDLEWARES", StartMiddleware, _START_PRIORITY
        )


class StartMiddleware(BaseSpiderMiddleware):
    """The spider middleware that exempts each start URL."""

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        if response is None:
            request.meta[_EXEMPT_URL] = request.url
        return request


class Middleware:
    """The downloader middleware that the add-on installs."""

    def __init__(self, scope: Filter, stats: StatsCollector) -> None:
        self._scope = scope
        self._decide = compile_decider(node_of(scope))
        self._stats = stats
        self._has_warned_of_downloads = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        scope = _configured(crawler.settings)
        for warning in scope.warnings:
            _logger.warning("%s", warning)
        assert crawler.stats
        middleware = cls(scope, crawler.stats)
        crawler.signals.connect(middleware.screen, signal=signals.request_scheduled)
        return middleware

    def process_request(self, request: Request) -> None:
        """Check the request here too, since some reach the downloader without being scheduled."""
        if self.screen(request):
            self._count("accepted", request)

    def process_response(self, request: Request, response: Response) -> Response:
        _end_opt_out(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        _end_opt_out(request)

    def screen(self, request: Request) -> bool:
        """Return True if the request is accepted, False if exempt. Else raise IgnoreRequest."""
        if _is_exempt(request):
            return False
        try:
            if self._scope.matches(request.url):
                return True
            self._count("rejected", request)
        except MatchTimeout as error:
            self._stats.inc_value("wildfilter/timeouts")
            _logger.error("Dropped %s, which has no verdict: %s", request, error)
            raise IgnoreRequest(str(error)) from error
        self._log_rejection(request)
        raise IgnoreRequest("Rejected by wildfilter")

    def _log_rejection(self, request: Request) -> None:
        """Log a rejection: as a warning for a start URL or the first pipeline download."""
        reason = _Reason(self._scope, request.url)
        if start_url := _redirected_start_url(request):
            message = "The start URL %s redirects to %s, which is out of scope: %s"
            _logger.warning(message, start_url, request.url, reason)
        elif request.callback is NO_CALLBACK and not self._has_warned_of_downloads:
            self._has_warned_of_downloads = True
            message = (
                "Files that a pipeline downloads are filtered too, first %s: %s To keep them, "
                "widen the filter or set %s in their meta. Further ones are in the debug log."
            )
            _logger.warning(message, request.url, reason, _OPT_OUT)
        else:
            _logger.debug("Filtered %s: %s", request, reason)

    def _count(self, verdict: str, request: Request) -> None:
        cause = self._decide(request.url).cause
        self._stats.inc_value(f"wildfilter/{verdict}")
        self._stats.inc_value(f"wildfilter/{verdict}/{cause}")


@dataclass(frozen=True, slots=True)
class _Reason:
    """The explanation of a rejection, which is computed only if the log message is written."""

    scope: Filter
    url: str

    def __str__(self) -> str:
        try:
            return self.scope.explain(self.url).reason
        except MatchTimeout as error:
            return f"rejected, and too slow to explain: {error}"


def _is_exempt(request: Request) -> bool:
    return (
        request.meta.get(_EXEMPT_URL) == request.url
        or bool(request.meta.get(_OPT_OUT))
        or _is_robots_txt(request)
        or _is_sitemap(request)
    )


def _end_opt_out(request: Request) -> None:
    """Limit an opt-out to this request's URL, so that the page's links do not inherit it.

    This runs after redirects and retries, which do keep the opt-out.
    """
    if request.meta.get(_OPT_OUT):
        request.meta.update({_OPT_OUT: False, _EXEMPT_URL: request.url})


def _is_robots_txt(request: Request) -> bool:
    """Return whether this is Scrapy's own request for robots.txt, or a redirect of it.

    A spider's request may have copied the same meta, but then it also has a depth.
    """
    meta = request.meta
    if request.callback is not NO_CALLBACK or "depth" in meta:
        return False
    first_url: str = (meta.get("redirect_urls") or [request.url])[0]
    return bool(meta.get("dont_obey_robotstxt")) and urlsplit(first_url).path == "/robots.txt"


def _is_sitemap(request: Request) -> bool:
    spider = getattr(request.callback, "__self__", None)
    # Scrapy has no public name for the callback of a sitemap's request.
    return isinstance(spider, SitemapSpider) and request.callback == spider._parse_sitemap  # noqa: SLF001


def _redirected_start_url(request: Request) -> str | None:
    """Return the start URL that redirected to this request, if any.

    A link may inherit `redirect_urls`, but it has a depth above 0.
    """
    meta = request.meta
    url: str | None = meta.get(_EXEMPT_URL)
    return url if url in meta.get("redirect_urls", ()) and not meta.get("depth") else None


def _configured(settings: BaseSettings) -> Filter:
    expression, path = settings.get("WILDFILTER"), settings.get("WILDFILTER_FILE")
    if expression is not None and path is not None:
        raise WildfilterError("set WILDFILTER or WILDFILTER_FILE, not both")
    if path is not None:
        return load(path, settings.get("WILDFILTER_FORMAT"))
    if expression is None:
        raise NotConfigured("neither WILDFILTER nor WILDFILTER_FILE is set, so nothing is filtered")
    return expression if isinstance(expression, Filter) else parse(expression)
