"""The matcher for whole columns of URLs. Every module here needs the extra `columns`."""
