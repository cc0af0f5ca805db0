"""A crawl in a process of its own. It takes its plan as JSON, and prints its stats as JSON."""

import json
import sys

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

plan = json.loads(sys.argv[1])
extractor = eval(plan["extractor"], {"LinkExtractor": LinkExtractor})


class Follower(Spider):
    name = "follower"
    start_urls = plan["start"]

    def parse(self, response):
        yield from response.follow_all(extractor.extract_links(response))
        for path, meta in plan["more"]:
            yield Request(response.urljoin(path), meta=meta)


quiet = {
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
}
process = CrawlerProcess(quiet | plan["settings"])
crawler = process.create_crawler(Follower)
process.crawl(crawler)
process.start()
print(json.dumps(crawler.stats.get_stats() if crawler.stats else {}, default=str))
