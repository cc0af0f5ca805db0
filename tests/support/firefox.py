"""Firefox, driven over WebDriver BiDi. Playwright drives only its own build."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import count

_CONTROL = "\ue009"
_PATIENCE = 30  # seconds


def _preferences(proxy_port):
    """Send all but loopback to a port that refuses it, and turn off what would call home."""
    return {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxy_port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxy_port,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "datareporting.healthreport.uploadEnabled": False,
        "app.normandy.enabled": False,
        "browser.newtabpage.enabled": False,
        "browser.startup.page": 0,
        "dom.ipc.processPrelaunch.enabled": False,
        "fission.autostart": False,
    }


class Firefox:
    def __init__(self, connection):
        self._connection, self._ids = connection, count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._connection.send(
            json.dumps({"id": next(self._ids), "method": method, "params": params})
        )
        answer = json.loads(self._connection.recv(timeout=_PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def _evaluate(self, script):
        target = {"context": self._tab}
        found = self._send("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert found["type"] == "success", found
        return found["result"]

    def _wait_for(self, script, is_ready):
        deadline = time.monotonic() + _PATIENCE
        while not is_ready(found := self._evaluate(script)):
            assert time.monotonic() < deadline, (script, found)
            time.sleep(0.05)
        return found

    def expect_value(self, selector, value):
        script = f"document.querySelector({json.dumps(selector)})?.value"
        self._wait_for(script, lambda found: found.get("value") == value)

    def click(self, selector):
        script = f"document.querySelector({json.dumps(selector)})"
        node = self._wait_for(script, lambda found: "sharedId" in found)
        origin = {"type": "element", "element": {"sharedId": node["sharedId"]}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [move, *clicks])

    def type(self, text, control=False):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        if control:
            down, up = ({"type": kind, "value": _CONTROL} for kind in ("keyDown", "keyUp"))
            keys = [down, *keys, up]
        self._perform("key", keys)

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])


@contextmanager
def running(program, profile):
    """Start a headless Firefox that can reach nothing but loopback."""
    from websockets.sync.client import connect

    with socket.socket() as dead_end:  # it is bound, and never listens
        dead_end.bind(("127.0.0.1", 0))
        preferences = _preferences(dead_end.getsockname()[1]).items()
        lines = (
            f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in preferences
        )
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        home = os.environ | {"HOME": str(profile)}
        log = profile / "log.txt"
        with (
            log.open("w") as output,
            subprocess.Popen(command, env=home, stdout=output, stderr=output) as process,
        ):
            try:
                deadline = time.monotonic() + _PATIENCE
                while not (found := re.search(r"(ws://127\.0\.0\.1:\d+)\s", log.read_text())):
                    assert process.poll() is None, log.read_text()
                    assert time.monotonic() < deadline, log.read_text()
                    time.sleep(0.1)
                with connect(f"{found[1]}/session", proxy=None) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()
