"""Scrapy: a spider's source, and the arguments of its LinkExtractor."""
