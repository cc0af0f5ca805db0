"""Runs a crawl for each plan, a line of JSON, on standard input, and answers with a line of JSON.

Twisted's reactor starts only once in a process, so each crawl gets a fork, with Scrapy imported.
"""

import gc
import json
import os
import signal
import sys
import tempfile

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.pipelines.files import FilesPipeline
from scrapy.settings import Settings
from scrapy.spiders import SitemapSpider
from scrapy.utils.misc import load_object

QUIET = {
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
}


class Follower(Spider):
    name = "follower"

    def parse(self, response):
        yield from response.follow_all(self.extractor.extract_links(response))
        for path, meta in self.plan["more"]:
            yield Request(response.urljoin(path), meta=meta)


class Forwarder(Spider):
    """Makes each request from the one before, in the way that the plan names."""

    name = "forwarder"

    async def start(self):
        yield Request(self.start_urls[0], meta=self.plan.get("meta"))

    def parse(self, response):
        for link in self.extractor.extract_links(response):
            if self.plan["way"] == "meta":
                yield response.follow(link, meta=response.meta)
            elif self.plan["way"] == "replace":
                yield response.request.replace(url=link.url)
            else:
                yield {"file_urls": [link.url], "meta": response.meta}


class ForwardingPipeline(FilesPipeline):
    def get_media_requests(self, item, info):
        return [Request(url, meta=item["meta"]) for url in item["file_urls"]]


class Mapper(SitemapSpider):
    name = "mapper"

    def parse(self, response):
        pass


def crawl(plan):
    """Run the crawl, and return its stats."""
    os.chdir(plan["folder"])
    extractor = eval(plan["extractor"], {"LinkExtractor": LinkExtractor})
    process = CrawlerProcess(QUIET | plan["settings"])
    crawler = process.create_crawler(globals()[plan.get("spider", "Follower")])
    start = {"start_urls": plan["start"], "sitemap_urls": plan["start"]}
    process.crawl(crawler, plan=plan, extractor=extractor, **start)
    process.start()
    return crawler.stats.get_stats() if crawler.stats else {}


def in_fork(plan):
    """Return the stats and the log of a crawl in a child process."""
    with tempfile.TemporaryFile("w+") as stats, tempfile.TemporaryFile("w+") as log:
        if os.fork() == 0:
            signal.alarm(120)
            os.dup2(log.fileno(), sys.stderr.fileno())
            json.dump(crawl(plan), stats, default=str)
            sys.exit()
        os.wait()
        stats.seek(0)
        log.seek(0)
        return json.loads(stats.read() or "{}"), log.read()


for name in ("DOWNLOAD_HANDLERS", "DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "SPIDER_MIDDLEWARES"):
    components = Settings().getwithbase(name)
    for path in components.values() if name == "DOWNLOAD_HANDLERS" else components:
        load_object(path)
gc.freeze()
for line in sys.stdin:
    print(json.dumps(in_fork(json.loads(line))), flush=True)
