"""Times the desktop program from outside, by watching a virtual screen's pixels."""

import mmap
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

WIDTH, HEIGHT = 1280, 800
STRIDE = 211  # bytes between the samples of a frame
SETTLED = 1.5  # seconds without a change


class Screen:
    def __init__(self, display: str, pixels: mmap.mmap, home: Path) -> None:
        self.pixels = pixels
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "DISPLAY": display,
                    "NO_AT_BRIDGE": "1", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        settings = home / ".config" / "gtk-3.0" / "settings.ini"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text("[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n")

    def until_drawn(self, start: float) -> float:
        """The seconds from `start` until the screen's last change."""
        frames = [(0.0, self.pixels[::STRIDE])]
        while len(frames) < 2 or time.perf_counter() - start - frames[-1][0] < SETTLED:
            time.sleep(0.004)
            frame, now = self.pixels[::STRIDE], time.perf_counter() - start
            if frame != frames[-1][1]:
                frames.append((now, frame))
            if now > 120:
                raise SystemExit("The window did not settle.")
        return frames[-1][0]

    def xdotool(self, *words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True)

    def select_time(self, left: int, right: int) -> float:
        """Drags over the time strip; the seconds from letting go until the view has followed."""
        self.xdotool("mousemove", left, HEIGHT - 35, "mousedown", 1, "sleep", 0.1,
                     "mousemove", right, HEIGHT - 35, "sleep", 0.3)
        release = subprocess.Popen(["xdotool", "mouseup", "1"], env=self.env)
        seconds = self.until_drawn(time.perf_counter())
        release.wait()
        return seconds

    @contextmanager
    def running(self, command: Sequence[str | Path]) -> Iterator[tuple[float, float]]:
        """Gives the seconds until the program is drawn, and its peak MiB by then."""
        start = time.perf_counter()
        with subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL) as program:
            try:
                seconds = self.until_drawn(start)
                status = Path(f"/proc/{program.pid}/status").read_text()
                yield seconds, int(status.split("VmHWM:")[1].split()[0]) / 1024
            finally:
                program.kill()
        time.sleep(0.3)


@contextmanager
def screen(folder: Path) -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-fbdir", str(folder),
               "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            display = ":" + server.stdout.readline().strip()
            with (folder / "Xvfb_screen0").open("rb") as file:
                yield Screen(display, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), folder)
        finally:
            server.terminate()
