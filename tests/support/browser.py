"""Headless Chromium on a local file, driven through the DevTools protocol on a pipe."""

import base64
import json
import os
import shutil
import subprocess
import time
import unittest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe", "--window-size=1280,800"]
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowRight": 39, "ArrowDown": 40, "+": 187, "0": 48}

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
        self.downloads = []  # when each ended

        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(domain + ".enable")
        self.resize(1280, 800)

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

    def resize(self, width, height, touch=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch)

    def load(self, method, **params):
        self.events = []
        self.call(method, **params)
        self.wait_for_event("Page.loadEventFired")

    def open(self, path, address=""):
        """The path must not be that of the page that is open."""
        self.load("Page.navigate", url=path.as_uri() + address)

    def reload(self):
        self.load("Page.reload")

    def go(self, script):
        """Runs something that changes the address, and waits until the page has seen that."""
        self.call("Runtime.evaluate", awaitPromise=True, expression=f"""new Promise(done => {{
            addEventListener('hashchange', () => done(), {{once: true}});
            {script};
        }})""")

    def wait_for_event(self, method, **wanted):
        while not any(wanted.items() <= params.items() for params in self.reported(method)):
            self.receive()

    def download(self, selector, folder):
        """Presses a button, and returns the file that it saves."""
        self.events = [event for event in self.events if "download" not in event["method"]]
        self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        # Chromium silently drops a page's downloads past the tenth in one second.
        if len(self.downloads) >= 10:
            time.sleep(max(0, self.downloads[-10] + 1 - time.monotonic()))
        self.click(selector)
        self.wait_for_event("Page.downloadProgress", state="completed")
        self.downloads.append(time.monotonic())
        return folder / self.reported("Page.downloadWillBegin")[0]["suggestedFilename"]

    def save(self, path):
        """A screenshot or, for a .pdf, what the page prints."""
        method = "Page.printToPDF" if path.suffix == ".pdf" else "Page.captureScreenshot"
        path.write_bytes(base64.b64decode(self.call(method)["data"]))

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

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *keys):
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEY_CODES[key], text="\r" * (key == "Enter"))

    def type(self, selector, text):
        """Types over an input's text, and presses Enter."""
        self.focus(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)
        self.press("Enter")

    def point(self, selector, across=0.5, down=0.5):
        """The place is given in shares of the element's size."""
        box = self.evaluate(f"""(element => {{
            element.scrollIntoView({{block: 'nearest', inline: 'nearest'}});
            return element.getBoundingClientRect().toJSON();
        }})(document.querySelector({json.dumps(selector)}))""")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def mouse(self, kind, selector, *place, **params):
        self.call("Input.dispatchMouseEvent", type="mouse" + kind, **self.point(selector, *place),
                  **params)

    def touch(self, selector, *places):
        """A finger goes down at the first place, and moves through the others."""
        for i, place in enumerate(places or [()]):
            self.call("Input.dispatchTouchEvent", type="touchMove" if i else "touchStart",
                      touchPoints=[self.point(selector, *place)])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def drag(self, selector, start, end, clicks=1):
        self.mouse("Pressed", selector, *start, button="left", clickCount=clicks)
        self.mouse("Moved", selector, *end, button="left")
        self.mouse("Released", selector, *end, button="left", clickCount=clicks)

    def click(self, selector, place=(0.5, 0.5), clicks=1):
        self.drag(selector, place, place, clicks)
