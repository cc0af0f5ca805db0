"""What several crawlers share. No crawler's package imports another's."""
