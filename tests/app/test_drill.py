"""From a hot moment to its code, source line and data, and back; searching and copying tables."""

import subprocess
import sys

import desktop
from harness import DATA, EPEEC, LULESH, needs_data

BY_FUNCTION = "Sampled lines by function"
OF_LINE = "Objects of this line"
STRAIN = "wave.c:6 > wave.c:48"
PASTE = """
import gi
gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk
print(Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text() or "", end="")
"""


class Drill(desktop.DesktopTest):
    def view(self):
        return self.find("Views", "list box").querySelection().getSelectedChild(0).name

    def start(self):
        return self.find("From", "text").queryText().getText(0, -1)

    def see_hot_line(self):
        self.wait(lambda: self.source_line() == 27, "the hot line")
        self.wait(lambda: self.column(OF_LINE, "Name") == [STRAIN], "the line's object")
        self.assertIn("m->strain = malloc(", self.column(OF_LINE, "Allocated by")[0])

    def highlighted(self, table, heading):
        return [self.cell(table, row, heading).name
                for row in self.find_table(table).getSelectedRows()]

    def clipboard(self):
        text = subprocess.run([sys.executable, "-c", PASTE], env=self.env, check=True,
                              capture_output=True, text=True, timeout=desktop.DEADLINE).stdout
        return [line.split("\t") for line in text.splitlines()]

    def test_three_clicks_from_a_hot_moment_to_its_data(self):
        trace = self.sample()
        worst = self.table("worst-moments", trace)[0]
        end = max(row["end_ns"] for row in self.table("sockets", trace))
        self.launch("--platform", "xeon-5218-ddr4", trace)

        strip = self.find("Time strip", "chart")
        self.drag(*(desktop.point(strip, 0.012 + 0.976 * worst[edge] / end, 0.4)
                    for edge in ("begin_ns", "end_ns")))
        self.wait(lambda: self.start() != "0 s", "the selection")
        self.click(self.find("Code", "list item"))
        self.wait(lambda: self.column(BY_FUNCTION, "Name")[:1] == ["CalcForce"])
        self.click(self.cell(BY_FUNCTION, 0, "Stress"))
        self.see_hot_line()

        table = desktop.box(self.find(BY_FUNCTION, "table"))
        source = self.find("Source code", "text")
        self.assertLessEqual(table.x + table.width, desktop.box(source).x)
        location = desktop.box(self.cell(BY_FUNCTION, 0, "Location"))
        self.assertLessEqual(location.x + location.width, table.x + table.width)

        # The next line ran at the same time, and writes another array.
        self.click(source)
        source.queryText().setCaretOffset(source.queryText().getText(0, -1).index("m->force["))
        self.wait(lambda: self.column(OF_LINE, "Name") == ["wave.c:7 > wave.c:48"])
        self.click(self.cell(OF_LINE, 0, "Name"), times=2)
        self.find("wave.c:7", "label")
        self.wait(lambda: self.source_line() == 7, "the allocation")
        self.press("Back")
        self.see_hot_line()

    def test_the_worst_moment_and_evidence_are_one_click_and_back_returns(self):
        self.launch("--sample")
        self.click(self.find("Worst Moment", "button"))
        self.see_hot_line()
        self.assertEqual(self.view(), "Code")
        self.assertNotEqual(self.start(), "0 s")
        self.press("Back")
        self.wait(lambda: (self.view(), self.start()) == ("Overview", "0 s"))
        self.assertFalse(self.present("Source code"))

        self.wait(lambda: self.present("Select Evidence", "button"))[0].queryAction().doAction(0)
        self.see_hot_line()
        self.see(" moments")
        self.wait(lambda: self.highlighted(BY_FUNCTION, "Name") == ["CalcForce"])
        self.keys("alt+Left")
        self.wait(lambda: self.view() == "Overview")
        self.see("The whole run.")

        # The last finding is the second case of sharing, which the plot must follow.
        self.see_below("true sharing")
        buttons = [w for w in desktop.within(self.app) if w.name == "Select Evidence"]
        buttons[-1].queryAction().doAction(0)
        self.wait(lambda: self.highlighted("Shared cache lines", "Object") == ["total_energy"])
        self.press("Export “A shared cache line”")
        self.press("Export as PNG…")
        self.cli("plot", "cache-line", self.sample(), "--case=2", "--width=85mm", "-o", "case.png")
        self.find("Width", "text").queryEditableText().setTextContents("85mm")
        self.assertEqual(self.save_as(self.dir / "shown.png").read_bytes(),
                         (self.dir / "case.png").read_bytes())

    def test_a_table_is_searched_and_copied(self):
        self.launch("--sample", "--view", "code")
        self.wait(lambda: "RelaxPressure" in self.column(BY_FUNCTION, "Name"))
        self.press("Search the table")
        self.find("Text to find", "text").queryEditableText().setTextContents("KERNELS.c:28")
        found = ["wave-kernels.c", "wave-kernels.c:28"]
        self.wait(lambda: self.column(BY_FUNCTION, "Location") == found)

        self.press(f"Export “{BY_FUNCTION}”")
        self.press("Copy Table")
        rows = self.wait(self.clipboard)
        self.assertEqual(rows[0][:4], ["Name", "Share (%)", "Stress", "Location"])
        self.assertEqual([(row[0], row[3]) for row in rows[1:]],
                         list(zip(["CalcForce", "  CalcForce"], found)))
        self.click(self.cell(BY_FUNCTION, 1, "Stress"))
        self.wait(lambda: self.source_line() == 28)
        self.keys("ctrl+c")
        self.wait(lambda: self.clipboard() == [rows[0], rows[2]], "the picked row")

        self.find("Text to find", "text").queryEditableText().setTextContents("nothing")
        self.wait(lambda: self.column(BY_FUNCTION, "Name") == ["No match"])
        self.press("Search the table")
        self.wait(lambda: "RelaxPressure" in self.column(BY_FUNCTION, "Name"))

    @needs_data
    def test_lulesh_folds_its_negligible_rows_and_dims_objects(self):
        trace = LULESH / "lulesh_7+1.prv"
        rows = self.table("computations", trace, "--platform", EPEEC)
        self.launch("--platform", EPEEC, "--view", "code", trace)
        self.pick("Show", "As a list")
        names = self.wait(lambda: self.column("Computations", "Function"))
        kept = len(names) - 1
        self.assertLess(kept, 10)
        self.assertEqual(names, [row["function"] for row in rows[:kept]]
                         + [f"{len(rows) - kept} small rows"])
        self.assertAlmostEqual(float(self.column("Computations", "Time (s)")[-1]),
                               sum(row["seconds"] for row in rows[kept:]), 3)
        self.click(self.cell("Computations", kept, "Stress"), times=2)
        self.wait(lambda: self.find("Computations", "table").queryTable().nRows == len(rows) + 1)

        self.wait(lambda: "no address samples" in self.find("Objects", "list item").description)
        self.assertEqual(self.find("Code", "list item").description, "")

    @needs_data
    def test_the_evidence_of_waiting_is_in_the_table_of_waits(self):
        self.launch("--platform", "xeon-5218-ddr4", DATA / "known/late_sender/late_sender.prv")
        self.wait(lambda: self.present("Select Evidence", "button"))[0].queryAction().doAction(0)
        self.wait(lambda: self.column("Waiting for other ranks", "Waiting (s)"))
        self.assertEqual(self.view(), "Efficiency")
        self.wait(lambda: self.highlighted("Waiting for other ranks", "Location")
                  == ["late_sender.c:12"])

        width = desktop.box(self.find(role="frame")).width
        self.click(self.cell("Waiting for other ranks", 0, "Waiting (s)"), times=2)
        self.see("The trace names late_sender.c but does not hold it.")
        self.assertEqual(desktop.box(self.find(role="frame")).width, width)
        self.wait(lambda: not self.present("Matrix"), "the matrix to make room")


if __name__ == "__main__":
    desktop.main()
