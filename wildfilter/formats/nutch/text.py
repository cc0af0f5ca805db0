"""Moved to `common.java_text`."""

from wildfilter.formats.common.java_text import BLANKS

__all__ = ["BLANKS"]
