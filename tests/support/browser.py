"""Headless Chromium on a local file, driven through the DevTools protocol on a pipe."""

import json
import os
import shutil
import subprocess
import time
import unittest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe", "--window-size=1280,1400"]
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowDown": 40}

needs_browser = unittest.skipUnless(CHROMIUM, "Chromium is not installed")


class Browser:
    """One tab. `events` holds everything that it has reported since the last open()."""

    def __init__(self, profile):
        commands, self.commands = os.pipe()
        replies, their_replies = os.pipe()

        def connect():
            ends = [os.dup(commands), os.dup(their_replies)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            [CHROMIUM, *FLAGS, *sandbox, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=connect, close_fds=False, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(their_replies)
        self.replies, self.pending = replies, b""
        self.events, self.calls, self.session = [], 0, {}

        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(domain + ".enable")

    def close(self):
        """Chromium ends when its pipe does."""
        os.close(self.commands)
        os.close(self.replies)
        self.process.wait(timeout=60)

    def receive(self):
        while b"\0" not in self.pending:
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.pending += more
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, path):
        self.events = []
        self.call("Page.navigate", url=path.as_uri())
        self.wait_for_page(path)

    def leave_and_go_back(self, path):
        """Visits another page, and returns to `path` with the Back button."""
        self.call("Page.navigate", url="data:text/html,<title>elsewhere</title>")
        self.wait_for("document.title === 'elsewhere'")
        self.events = []
        history = self.call("Page.getNavigationHistory")
        self.call("Page.navigateToHistoryEntry",
                  entryId=history["entries"][history["currentIndex"] - 1]["id"])
        self.wait_for_page(path)

    def wait_for_page(self, path):
        self.wait_for(f"location.href === {json.dumps(path.as_uri())} && "
                      "document.readyState === 'complete'")

    def reported(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def evaluate(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def wait_for(self, expression):
        deadline = time.monotonic() + 60
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).textContent")

    def set_value(self, selector, value):
        self.evaluate(f"""(input => {{
            input.value = {json.dumps(value)};
            input.dispatchEvent(new Event('change'));
        }})(document.querySelector({json.dumps(selector)}))""")

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *keys):
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEY_CODES[key], text="\r" * (key == "Enter"))

    def type(self, selector, text):
        """Types over an input's text, and leaves it with Tab."""
        self.focus(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)
        self.press("Tab")

    def mouse(self, kind, selector, across=0.5, down=0.5, **params):
        """The place is given in shares of the element's size."""
        box = self.evaluate(f"""(element => {{
            element.scrollIntoView({{block: 'nearest'}});
            return element.getBoundingClientRect().toJSON();
        }})(document.querySelector({json.dumps(selector)}))""")
        self.call("Input.dispatchMouseEvent", type="mouse" + kind,
                  x=box["x"] + across * box["width"], y=box["y"] + down * box["height"], **params)

    def drag(self, selector, start, end, clicks=1):
        self.mouse("Pressed", selector, *start, button="left", clickCount=clicks)
        self.mouse("Moved", selector, *end, button="left")
        self.mouse("Released", selector, *end, button="left", clickCount=clicks)

    def click(self, selector, place=(0.5, 0.5), clicks=1):
        self.drag(selector, place, place, clicks)
