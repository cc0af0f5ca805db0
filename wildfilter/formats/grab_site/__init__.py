"""grab-site and ArchiveBot: their lists of URLs to ignore."""
