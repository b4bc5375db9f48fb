"""Drives the real `headroom` on a screen of its own, as a user would.

A test file subclasses DesktopTest and ends with `desktop.main()`:

    class MpiView(desktop.DesktopTest):
        def test_lists_the_calls(self):
            self.launch("--sample", "--view", "mpi")
            self.wait(lambda: "MPI_Allreduce" in self.column("MPI calls", "Call"))

Widgets are found by accessible name. Everything that looks for something waits for it. Set
HEADROOM_SHOTS to a folder to keep a picture of each test's last screen, and HEADROOM_TEST_LEAKS to
look for leaks in a sanitized build.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from importlib.util import find_spec
from pathlib import Path

from harness import BIN, ProgramTest

DEADLINE = int(os.environ.get("HEADROOM_TEST_DEADLINE", 120))
SKIPPED = 77
INSIDE = "HEADROOM_TEST_DESKTOP"
HERE = Path(__file__).resolve().parent

if INSIDE in os.environ:
    import pyatspi
    from gi.repository import GLib
    pyatspi.setTimeout(DEADLINE * 1000, DEADLINE * 1000)


def main():
    """Runs the calling file's tests, again, inside a new X server and session bus."""
    if INSIDE in os.environ:
        unittest.main()
    lacking = [tool for tool in ("Xvfb", "dbus-run-session", "xdotool") if not shutil.which(tool)]
    if lacking or not find_spec("pyatspi"):
        print("Skipped: this needs", ", ".join(lacking or ["pyatspi"]))
        sys.exit(SKIPPED)

    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp",
               "-noreset"]
    with tempfile.TemporaryDirectory() as home, \
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                             text=True) as screen:
        hidden = ("XDG_", "NO_AT_BRIDGE", "WAYLAND_", "DBUS_", "AT_SPI_", "GTK_", "GDK_")
        env = {k: v for k, v in os.environ.items() if not k.startswith(hidden)}
        env.update({"DISPLAY": ":" + screen.stdout.readline().strip(), "HOME": home,
                    "XDG_RUNTIME_DIR": home, "GIO_USE_VFS": "local", INSIDE: "1"})
        try:
            status = subprocess.call(["dbus-run-session", "--", sys.executable, *sys.argv], env=env)
        finally:
            screen.terminate()
    sys.exit(status)


def xdotool(*args):
    return subprocess.run(["xdotool", *map(str, args)], check=True, capture_output=True, text=True,
                          timeout=DEADLINE).stdout


def matches(text, wanted):
    return bool(wanted.search(text)) if isinstance(wanted, re.Pattern) else text == wanted


def shown(root):
    """Everything on screen below `root`, without the cells of tables."""
    for child in root:
        if child is not None and child.getState().contains(pyatspi.STATE_SHOWING):
            yield child
            if not child.getRoleName().endswith("table"):
                yield from shown(child)


def within(root):
    """The same, with what is scrolled out of sight."""
    for child in root:
        if child is not None and child.getState().contains(pyatspi.STATE_VISIBLE):
            yield child
            if not child.getRoleName().endswith("table"):
                yield from within(child)


def box(widget):
    return widget.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)


def point(widget, across=0.5, down=0.5):
    area = box(widget)
    return int(area.x + area.width * across), int(area.y + area.height * down)


class DesktopTest(ProgramTest):
    def setUp(self):
        super().setUp()
        # Each of pyatspi's query methods is built on a call that AT-SPI has deprecated.
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="pyatspi")
        self.process = None
        self.env.update(DISPLAY=os.environ["DISPLAY"], G_DEBUG="fatal-criticals",
                        XDG_RUNTIME_DIR=os.environ["XDG_RUNTIME_DIR"])
        # GTK leaks a little itself, and telling that from ours takes very slow backtraces.
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"
        if "HEADROOM_TEST_LEAKS" in os.environ:
            self.env.update(ASAN_OPTIONS="fast_unwind_on_malloc=0",
                            LSAN_OPTIONS=f"suppressions='{HERE / 'toolkit-leaks.supp'}'")
        Path(self.env["HOME"]).mkdir(exist_ok=True)
        self.addCleanup(self.quit)

    def wait(self, condition, what="the expected state"):
        """Polls until `condition` gives something true, and returns that."""
        end = time.monotonic() + DEADLINE
        while time.monotonic() < end:
            if self.process and self.process.poll() is not None:
                self.fail(f"headroom ended while waiting for {what}")
            try:
                found = condition()
                if found:
                    return found
            except (GLib.Error, LookupError):
                pass  # a widget went away while it was being read
            time.sleep(0.1)
        self.fail(f"gave up waiting for {what}; on screen: {self.texts()}")

    def application(self, process):
        def registered():
            programs = pyatspi.Registry.getDesktop(0)
            return [a for a in programs if a and a.get_process_id() == process.pid and len(a)]
        return self.wait(registered, "a window")[0]

    def launch(self, *args):
        self.quit()
        self.log = self.dir / "headroom.log"
        with open(self.log, "w") as log:
            self.process = subprocess.Popen([BIN / "headroom", *map(str, args)], cwd=self.dir,
                                            env=self.env, stdout=log, stderr=log)
        self.app = self.application(self.process)

    def quit(self):
        """Ends the program, which must leave cleanly and without a warning."""
        process, self.process = self.process, None
        if not process:
            return
        if "HEADROOM_SHOTS" in os.environ:
            self.screenshot(Path(os.environ["HEADROOM_SHOTS"]) / f"{self._testMethodName}.png")
        process.terminate()
        try:
            process.wait(DEADLINE)
        finally:
            process.kill()
        log = self.log.read_text(errors="replace")
        self.assertEqual(process.returncode, 0, log)
        self.assertNotRegex(log, r"WARNING|runtime error")

    def screenshot(self, path):
        subprocess.run(["import", "-window", "root", path], check=True)

    def present(self, name=None, role=None, root=None):
        """The widgets on screen now. `name` is a whole name or a compiled pattern."""
        return [w for w in shown(self.app if root is None else root)
                if (role is None or w.getRoleName().endswith(role))
                and (name is None or matches(w.name, name))]

    def find(self, name=None, role=None, root=None):
        """The last such widget, which is the one in the dialog if there is one."""
        return self.wait(lambda: self.present(name, role, root), f"{role or 'widget'} {name}")[-1]

    def texts(self):
        return [w.name for w in shown(self.app) if w.name]

    def see(self, part):
        """Waits for a name that holds `part`, and returns the whole of it."""
        return self.find(re.compile(re.escape(part))).name

    def see_below(self, part):
        """The same for a text that may lie further down a page."""
        self.wait(lambda: any(part in w.name for w in within(self.app)), part)

    def press(self, name, role="button"):
        """Activates a button, menu item or check box, once it is enabled."""
        def enabled():
            return [w for w in self.present(name, role)
                    if w.getState().contains(pyatspi.STATE_SENSITIVE)]
        self.wait(enabled, f"{role} {name} to be enabled")[-1].queryAction().doAction(0)

    def click(self, widget, across=0.5, down=0.5, times=1):
        xdotool("mousemove", *point(widget, across, down), "click", "--repeat", times, 1)

    def drag(self, start, end):
        """Between two points of one window, which gets the events in order however late."""
        xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def focus(self):
        """Gives the keyboard to the newest window, as a window manager would. The empty one
        that GTK keeps after a drop does not count."""
        title = self.wait(lambda: [w for w in self.app if len(w)
                                   and w.getState().contains(pyatspi.STATE_SHOWING)])[-1].name

        def focused():
            try:
                found = xdotool("search", "--all", "--onlyvisible", "--pid", self.process.pid,
                                "--name", f"^{re.escape(title)}$" if title else "")
                xdotool("windowfocus", "--sync", found.split()[-1])
            except subprocess.CalledProcessError:
                return False
            return True
        self.wait(focused, f"the window {title}")

    def keys(self, *names):
        self.focus()
        xdotool("key", *names)

    def enter(self, name, text):
        """Replaces an entry's text and presses Enter in it."""
        entry = self.find(name, "text")
        entry.queryEditableText().setTextContents(str(text))
        entry.queryAction().doAction(0)

    def show_view(self, title):
        self.choose("Views", title)

    def show_tab(self, title):
        self.press(title, "radio button")

    def choose(self, list_name, title):
        """Selects a row of a list box."""
        rows = self.find(list_name, "list box")
        rows.querySelection().selectChild(self.find(title, "list item", rows).getIndexInParent())

    def pick(self, control, item):
        """Chooses an item of a combo box."""
        box = self.find(control, "combo box")
        box.querySelection().selectChild([entry.name for entry in box[0]].index(item))

    def source_line(self):
        """The line of the source pane's cursor."""
        text = self.find("Source code", "text").queryText()
        return text.getText(0, text.caretOffset).count("\n") + 1

    def find_table(self, name):
        """Also one that lies further down a page."""
        def found():
            return self.present(name, "table") or [
                w for page in self.present(role="viewport") for w in within(page)
                if w.getRoleName().endswith("table") and matches(w.name, name)]
        return self.wait(found, f"table {name}")[-1].queryTable()

    def scroll_to(self, name, over):
        """Turns the wheel at a point until a heading or its button is in sight. GTK misjudges that
        for the body of a panel that has been scrolled."""
        def scrolled():
            return self.present(name) or xdotool("mousemove", *over, "click", 5)
        self.wait(scrolled, f"{name} to scroll into sight")

    def cell(self, table_name, row, heading):
        table = self.find_table(table_name)
        headings = [table.getColumnDescription(i) for i in range(table.nColumns)]
        return table.getAccessibleAt(row, headings.index(heading))

    def column(self, table_name, heading):
        """The text of a column, by its heading with the unit, as in "Peak (GB/s)"."""
        table = self.find_table(table_name)
        headings = [table.getColumnDescription(i) for i in range(table.nColumns)]
        if heading not in headings:
            return []
        return [table.getAccessibleAt(row, headings.index(heading)).name
                for row in range(table.nRows)]

    def save_as(self, path):
        """Answers the dialog that asks where to save, and waits for the file."""
        dialog = self.find(role="file chooser")
        name = self.wait(lambda: self.present(role="text", root=dialog), "the file's name")[0]
        name.queryEditableText().setTextContents(str(path))
        self.press("Save")
        self.wait(Path(path).exists, path)
        self.wait(lambda: not self.present(role="file chooser"))
        return Path(path)

    def open_file(self, path):
        """Answers the dialog that asks for a file or folder."""
        self.find(role="file chooser")
        self.keys("ctrl+l")
        entry = self.find(role="text", root=self.find(role="file chooser"))
        entry.queryEditableText().setTextContents(str(path))
        self.press("Open")
        self.wait(lambda: not self.present("Open", "button"), f"{path} to be taken")

    def export(self, title, path):
        """Exports the panel with that title, in the format of the path's suffix."""
        self.press(f"Export “{title}”")
        self.press(f"Export as {Path(path).suffix[1:].upper()}…")
        return self.save_as(path)

    def drop(self, *paths):
        """Drags files from another program onto the middle of the window."""
        uris = [Path(path).as_uri() for path in paths]
        with subprocess.Popen([sys.executable, HERE / "drag_source.py", *uris], env=self.env,
                              stdout=subprocess.PIPE, text=True) as source:
            try:
                handle = self.find("Files", root=self.application(source))
                x, y = point(self.find(role="frame"))
                xdotool("mousemove", *point(handle), "mousedown", 1)

                def accepted():
                    """One move starts the drag, and a later one asks the window under it."""
                    xdotool("mousemove", x + 1, y, "mousemove", x, y)
                    handle.clearCache()
                    return handle.name == "Accepted"
                try:
                    self.wait(accepted, "the window to accept the drag")
                finally:
                    xdotool("mouseup", 1)
                self.assertEqual(source.stdout.readline(), "ended\n")
            finally:
                source.terminate()

    def sample(self, folder="sample", *options):
        """Writes a synthetic trace and returns its path."""
        self.cli("sample", self.dir / folder, *options)
        return self.dir / folder / "synthetic.prv"
