"""Selecting, exporting, saving and reopening results."""

import csv
import json
import re
import shutil
from pathlib import Path

import desktop

BANDWIDTH = "Bandwidth (GB/s)"


class Results(desktop.DesktopTest):
    def setUp(self):
        super().setUp()
        self.trace = self.sample("sample", "--nodes", 2)
        self.launch("--platform", "xeon-5218-ddr4", self.trace)

    def figures(self, *options):
        rows = self.table("sockets", self.trace, *options)
        return [f"{row['bandwidth_gb_s']:.2f}" for row in rows]

    def expect(self, figures):
        self.wait(lambda: self.column("Sockets", BANDWIDTH) == figures, f"bandwidths of {figures}")

    def select_time(self, start, end):
        self.find("From", "text").queryEditableText().setTextContents(start)
        self.enter("To", end)

    def test_dragging_on_the_strip_changes_the_overview(self):
        whole = self.figures()
        self.expect(whole)
        strip = self.find("Time strip", "chart")
        self.drag(desktop.point(strip, 0.3), desktop.point(strip, 0.35))
        self.see("% of the run")
        self.wait(lambda: self.column("Sockets", BANDWIDTH) not in (whole, []))
        self.keys("Escape")
        self.expect(whole)

    def test_typed_selection_agrees_with_the_command_line(self):
        self.select_time("300ms", "0.35 s")
        self.expect(self.figures("--from", "300ms", "--to", "350ms"))
        self.select_time("soon", "1s")
        self.see("soon")
        self.press("Back")
        self.expect(self.figures())

    def test_clicks_above_a_message_get_through(self):
        self.expect(self.figures())
        self.enter("From", "soon")
        message = self.find(re.compile("soon"), "label")
        self.assertEqual(self.find("From", "text").queryText().getText(0, -1), "0 s")
        bars = self.find("Bandwidth and headroom", "chart")
        desktop.xdotool("mousemove", desktop.point(message, 0.9)[0], desktop.point(bars)[1],
                        "click", 1)
        self.find(re.compile(r"^node0\d$"), "button")

    def test_node_filter_and_picked_row(self):
        whole = self.figures()
        self.expect(whole)
        self.find_table("Sockets").addRowSelection(3)
        self.find("node02", "button")
        self.find("Socket 1", "button")
        self.expect(whole)

        self.press("Socket 1")
        self.press("All")
        self.expect(whole[2:])

    def test_sorting_by_a_column(self):
        whole = self.figures()
        self.expect(whole)
        self.find_table("Sockets").getColumnHeader(3).queryAction().doAction(0)
        self.expect(sorted(whole, key=float, reverse=True))

    def test_hover_describes_a_moment(self):
        self.show_view("Timeline")
        plot = self.find(re.compile("imeline"), "chart")

        def described():
            desktop.xdotool("mousemove", *desktop.point(plot, 0.4, 0.1))
            desktop.xdotool("mousemove", *desktop.point(plot, 0.5, 0.1))
            return "GB/s" in plot.description
        self.wait(described)

    def test_wheel_zooms_and_the_button_returns(self):
        self.show_view("Timeline")
        plot = self.find("Timeline", "chart")
        whole = self.find("Show the whole plot", "button")

        def zoomed():
            return whole.getState().contains(desktop.pyatspi.STATE_SENSITIVE)

        def scrolled():
            desktop.xdotool("mousemove", *desktop.point(plot), "click", 4)
            return zoomed()
        self.assertFalse(zoomed())
        self.wait(scrolled)
        self.press("Show the whole plot")
        self.wait(lambda: not zoomed())

    def test_box_on_the_curves_selects_moments(self):
        self.show_view("Curves")
        plot = self.find(re.compile("curves"), "chart")

        def boxed():
            self.drag(desktop.point(plot, 0.7, 0.15), desktop.point(plot, 0.97, 0.85))
            return self.present(re.compile(r"^\d+ moments$"), "button")
        self.wait(boxed)
        self.show_view("Overview")
        self.wait(lambda: min(map(float, self.column("Sockets", BANDWIDTH) or [0])) > 70)
        self.press(re.compile("moments"))
        self.expect(self.figures())

    def test_open_in_paraver_writes_the_trace_and_starts_it(self):
        program = self.write_program(
            "paraver/bin/wxparaver",
            '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.new" && mv "$0.new" "$0.args"\n')
        self.env["PARAVER_HOME"] = str(self.dir / "paraver")
        self.launch("--platform", "xeon-5218-ddr4", self.trace)
        self.press("Paraver")
        self.press("Open in Paraver")

        self.wait(program.with_suffix(".args").exists)
        trace, *views = program.with_suffix(".args").read_text().splitlines()
        self.assertEqual(trace, str(self.trace.with_suffix(".headroom.prv")))
        self.assertTrue(views and all(Path(file).exists() for file in [trace, *views]))

    def test_table_exports_follow_the_selection(self):
        self.select_time("300ms", "350ms")
        self.expect(self.figures("--from", "300ms", "--to", "350ms"))
        wanted = self.table("sockets", self.trace, "--from", "300ms", "--to", "350ms")
        self.scroll_to("Export “Sockets”", over=desktop.point(self.find(role="frame")))
        exported = self.export("Sockets", self.dir / "a.json")
        self.assertEqual(json.loads(exported.read_text()), wanted)
        rows = list(csv.DictReader(self.export("Sockets", self.dir / "a.csv").read_text().split()))
        self.assertEqual([float(row["stress"]) for row in rows], [row["stress"] for row in wanted])

    def test_plot_exports(self):
        self.show_view("Histogram")
        title = self.find(re.compile("istogram"), "chart").name
        for suffix, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
            content = self.export(title, self.dir / f"plot.{suffix}").read_bytes()
            self.assertTrue(content.startswith(start), suffix)

    def test_reports(self):
        self.press("Export")
        self.press("PDF Report…")
        self.assertTrue(self.save_as(self.dir / "r.pdf").read_bytes().startswith(b"%PDF"))
        self.press("Export")
        self.press("HTML Dashboard…")
        self.assertIn("Memory was saturated", self.save_as(self.dir / "r.html").read_text())

    def test_saved_analysis_reopens_as_it_was(self):
        part = self.figures("--from", "300ms", "--to", "350ms")
        self.select_time("300ms", "350ms")
        self.show_view("Curves")
        self.press("Separate plots", "check box")
        self.keys("ctrl+s")
        self.save_as(self.trace.parent / "kept.headroom")
        self.quit()

        shutil.move(self.trace.parent, self.dir / "moved")
        self.launch(self.dir / "moved" / "kept.headroom")
        grid = self.find("Separate plots", "check box")
        self.assertTrue(grid.getState().contains(desktop.pyatspi.STATE_CHECKED))
        self.show_view("Overview")
        self.expect(part)

    def test_every_view_in_both_themes(self):
        self.launch("--sample")
        titles = [row.name for row in self.find("Views", "list box")]
        self.assertGreaterEqual(len(titles), 9)
        for _ in ("light", "dark"):
            for title in titles:
                self.show_view(title)
                self.assertLessEqual(desktop.box(self.find(role="frame")).width, 1280, title)
                self.assertLessEqual(desktop.box(self.find(role="frame")).height, 800, title)
            self.keys("ctrl+d")


if __name__ == "__main__":
    desktop.main()
