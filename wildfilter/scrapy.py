"""A Scrapy add-on that holds a crawl to a filter. Needs the extra `scrapy`."""

import logging
from dataclasses import dataclass
from typing import Self

from wildfilter.errors import MatchTimeout, WildfilterError
from wildfilter.explaining.decider import compile_decider
from wildfilter.extras import from_extra
from wildfilter.filter import Filter
from wildfilter.loading import load, parse

with from_extra("scrapy", "scrapy"):
    from scrapy import Request, signals
    from scrapy.crawler import Crawler
    from scrapy.exceptions import IgnoreRequest, NotConfigured
    from scrapy.http.request import NO_CALLBACK
    from scrapy.settings import BaseSettings
    from scrapy.statscollectors import StatsCollector

__all__ = ["Addon"]

_logger = logging.getLogger(__name__)
_PRIORITY = 60  # after the offsite filter, and before a rejected host is asked for its robots.txt


class Addon:
    """List it in `ADDONS`, and set `WILDFILTER` or `WILDFILTER_FILE`."""

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdefault_in_component_priority_dict(
            "DOWNLOADER_MIDDLEWARES", Middleware, _PRIORITY
        )


class Middleware:
    """The downloader middleware that the add-on installs."""

    def __init__(self, scope: Filter, stats: StatsCollector) -> None:
        self._scope = scope
        self._decide = compile_decider(scope._node)
        self._stats = stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        scope = _configured(crawler.settings)
        for warning in scope.warnings:
            _logger.warning("%s", warning)
        assert crawler.stats
        middleware = cls(scope, crawler.stats)
        crawler.signals.connect(middleware._screen, signal=signals.request_scheduled)
        return middleware

    def process_request(self, request: Request) -> None:
        """Some requests reach the downloader without having been scheduled."""
        if self._screen(request):
            self._count("accepted", request)

    def _screen(self, request: Request) -> bool:
        """Raises IgnoreRequest for a rejected request. False for one that is exempt."""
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
        _logger.debug("Filtered %s: %s", request, _Reason(self._scope, request.url))
        raise IgnoreRequest("Rejected by wildfilter")

    def _count(self, verdict: str, request: Request) -> None:
        cause = self._decide(request.url).cause
        self._stats.inc_value(f"wildfilter/{verdict}")
        self._stats.inc_value(f"wildfilter/{verdict}/{cause}")


@dataclass(frozen=True, slots=True)
class _Reason:
    """Worked out only if the log message is written."""

    scope: Filter
    url: str

    def __str__(self) -> str:
        try:
            return self.scope.explain(self.url).reason
        except MatchTimeout as error:
            return f"rejected, and too slow to explain: {error}"


def _is_exempt(request: Request) -> bool:
    meta = request.meta
    is_start = meta.get("is_start_request") and not meta.get("redirect_urls")
    is_robots = meta.get("dont_obey_robotstxt") and request.callback is NO_CALLBACK
    return bool(meta.get("dont_wildfilter") or is_start or is_robots)


def _configured(settings: BaseSettings) -> Filter:
    expression, path = settings.get("WILDFILTER"), settings.get("WILDFILTER_FILE")
    if expression is not None and path is not None:
        raise WildfilterError("set WILDFILTER or WILDFILTER_FILE, not both")
    if path is not None:
        return load(path, settings.get("WILDFILTER_FORMAT"))
    if expression is None:
        raise NotConfigured("neither WILDFILTER nor WILDFILTER_FILE is set, so nothing is filtered")
    return expression if isinstance(expression, Filter) else parse(expression)
