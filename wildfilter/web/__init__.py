"""The Test Filters page. Needs the extra `web`."""
