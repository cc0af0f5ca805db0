"""The checks. Each builds its whole finding: code, span, message, example and autofix."""
