"""A Java process that answers questions with java.util.regex, java.net.URL and dk.brics."""

import base64
import os
import subprocess
from pathlib import Path

BRICS_JAR = Path(os.environ.get("BRICS_JAR", "/usr/share/java/automaton.jar"))
#: In a run of seconds, the optimising compiler costs more than it saves.
SHORT_RUN = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


class JavaError(Exception):
    pass


class Java:
    def __init__(self, is_timed=True):
        # A growing heap touches fresh pages, which slows some timings several times over.
        options = ["-Xmn32m", "-XX:+UseSerialGC"] if is_timed else SHORT_RUN
        command = ["java", *options, "-cp", BRICS_JAR, Path(__file__).with_name("Runner.java")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, text=True, **pipes)
        self.version = int(self.ask("version", "", [])[0])

    def ask(self, command, argument, subjects):
        print(*map(_encode, [command, argument, *subjects]), sep="\t", file=self._process.stdin)
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        assert line, "the Java runner has stopped"
        if line.startswith("!"):
            raise JavaError(_decode(line[1:]))
        return [_decode(field) for field in line.split("\t")]

    def verdicts(self, engine, text, subjects):
        """The engine is find, full or brics for a pattern, and regex-file or automaton-file."""
        return [answer == "+" for answer in self.ask(engine, text, subjects) if answer]

    def close(self):
        self._process.communicate()


def _encode(text):
    return base64.b64encode(text.encode("utf-16-be", "surrogatepass")).decode()


def _decode(field):
    return base64.b64decode(field).decode("utf-16-be", "surrogatepass")
