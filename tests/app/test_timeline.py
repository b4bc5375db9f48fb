"""The Timeline view: its colourings, the cause of a wait, its panels, and a figure of it."""

import re
import struct

import desktop
from story import FUNCTION, PLATFORM, Story

COMPUTING, LATE_SENDER, PALE = 0x8dbbe6, 0xd9480f, 0xc6ccd2
FIRST, SECOND = 0x0072b2, 0xe69f00
LOWEST, HIGHEST = 0xdeebf7, 0x0a2f6b


def colour_at(x, y):
    import gi
    gi.require_version("Gdk", "3.0")
    from gi.repository import Gdk
    pixel = Gdk.pixbuf_get_from_window(Gdk.get_default_root_window(), x, y, 1, 1)
    return int.from_bytes(pixel.get_pixels()[:3], "big")


def late_sender():
    """Rank 0 packs for 200 ms, and waits until rank 1 has solved for 700."""
    story = Story(2, 1000)
    for rank, name, end, ipc in (0, "Pack", 200, 1), (1, "Solve", 700, 2):
        story.counts(rank, 0, 0, 0)
        story.compute(rank, 0, end)
        story.region(rank, FUNCTION, 0, end, (name, "main.c", 10 + rank))
        story.counts(rank, end, ipc * end * 2_000_000, end * 2_000_000)
        story.call(rank, "MPI_Send" if rank else "MPI_Recv", end, 800, ("main", "main.c", 20))
        story.compute(rank, 800, 1000)
    story.message(1, 700, 0, 800, posted=200)
    return story


class Timeline(desktop.DesktopTest):
    def open(self, story):
        self.launch(*PLATFORM, "--view", "timeline", story.write(self.dir))
        self.plot = self.find("Timeline", "chart")

    def expect(self, *colours):
        """Of rank 0 early and halfway, and of rank 1 early, with the ranks at the top."""
        top = desktop.box(self.plot).y
        places = [(desktop.point(self.plot, across)[0], top + down)
                  for across, down in ((0.15, 55), (0.5, 55), (0.15, 130))]
        self.wait(lambda: tuple(colour_at(*place) for place in places) == colours,
                  f"the colours {colours}")
        return places

    def note_at(self, x, y, part):
        def described():
            desktop.xdotool("mousemove", x + 1, y, "mousemove", x, y)
            self.plot.clearCache()
            return part in self.plot.description and self.plot.description
        return self.wait(described, f"a note with {part}")

    def test_colourings_and_the_cause_of_a_wait(self):
        self.open(late_sender())
        places = self.expect(COMPUTING, LATE_SENDER, COMPUTING)
        offered = [item.name for item in self.find("Colour ranks by", "combo box")[0]]
        self.assertEqual(offered, ["Time budget", "Function", "MPI call", "IPC"])
        for name, colours in (("Function", (SECOND, PALE, FIRST)),
                              ("MPI call", (PALE, FIRST, PALE)),
                              ("IPC", (LOWEST, 0x7d868f, HIGHEST))):
            self.pick("Colour ranks by", name)
            self.expect(*colours)
        self.assertRegex(self.note_at(*places[1], "Waiting for a late sender"),
                         "Waits 500 ms for a message from rank 1\n"
                         "Cause: rank 1 spent 700 ms in .*\nMeanwhile it is mostly in Solve")

    def test_panels_and_a_figure(self):
        story = late_sender()
        story.memory(110)
        self.open(story)
        x, y = desktop.point(self.plot, 0.15)[0], desktop.box(self.plot).y + 45
        self.note_at(x, y, "Bandwidth 110.00 GB/s")
        self.press("Panels", "toggle button")
        self.press("Stress", "check box")
        self.keys("Escape")
        self.note_at(x, y, "Pack")
        desktop.xdotool("mousemove", 0, 0)
        self.wait(lambda: colour_at(x, y) >> 16 > 200 > 130 > colour_at(x, y) >> 8 & 255,
                  "the red of stress")

        self.press("Export “Timeline”")
        self.press("Export as PNG…")
        self.find("Width", "text")
        dialog = desktop.box(self.find(role="file chooser"))
        self.assertTrue(0 <= dialog.y <= 800 - dialog.height, (dialog.y, dialog.height))
        for name, text in ("Width", "85 miles"), ("Height", "6cm"), ("Title", "Late <b>sender"):
            self.find(name, "text").queryEditableText().setTextContents(text)
        self.find(re.compile("“85 miles” is no size"), "label")
        self.assertFalse(self.find("Save", "button").getState().contains(
            desktop.pyatspi.STATE_SENSITIVE))
        self.find("Width", "text").queryEditableText().setTextContents("85mm")
        saved = self.save_as(self.dir / "window.png").read_bytes()
        self.assertEqual(struct.unpack(">II", saved[16:24]), (2008, 1417))
        self.cli("plot", "timeline", self.dir / "story.prv", *PLATFORM, "--width", "85mm",
                 "--height", "6cm", "--title", "Late <b>sender", "-o", "command.png",
                 "--panels", "ranks,iterations,bandwidth,latency")
        self.assertEqual(saved, (self.dir / "command.png").read_bytes())


if __name__ == "__main__":
    desktop.main()
