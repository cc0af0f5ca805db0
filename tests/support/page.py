"""The page's server, and how to start a browser for it."""

import re
import subprocess
import sys
from contextlib import contextmanager

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@contextmanager
def serving(*arguments, port=0):
    command = [sys.executable, "-m", "wildfilter", "serve", *arguments, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/#\S+", line) for line in server.stderr)
            yield next(filter(None, found))[0]
        finally:
            server.terminate()
