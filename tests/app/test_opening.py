"""The ways into the window, and out of a failure or a wait."""

import gzip
import re

import desktop
from harness import DATA, LULESH, needs_data


class Opening(desktop.DesktopTest):
    def listed(self, name):
        table = self.find(name, "table").queryTable()
        return [table.getAccessibleAt(row, 0) for row in range(table.nRows)]

    def test_sample_from_the_start_page(self):
        self.launch()
        self.press("Try the Sample")
        self.assertIn("CalcForce", self.see("Memory was saturated"))
        self.see("Synthetic trace")

    def test_dropped_folder_opens_the_wizard(self):
        trace = self.sample("mes données #1")
        self.launch()
        self.find("Drop a trace or a recording here")
        self.drop(trace.parent)
        self.find("What is in the trace")
        self.see("synthetic.prv")

    def test_recording_opens_without_questions(self):
        (self.dir / "run").mkdir()
        (self.dir / "run/rank-0.hrec").write_text(
            "headroom-recording 1\nnode a\nperiod 1000\nstart 1000 1800000000000000000\n"
            "processor Made up\nend 9000\n")
        (self.dir / "run/rank-0.code.txt.gz").write_text(
            "7/7 [000] 0.000005000: 1000 triad (/p)\n  /p.c:1\n")
        self.launch("--view", "code", self.dir / "run")
        self.wait(lambda: self.column("Sampled lines by function", "Name") == ["triad"])

    def test_folder_with_several_traces_lists_them(self):
        self.sample("runs/a")
        self.sample("runs/b <&>", "--nodes", 2, "--ranks", 4)
        self.launch("--platform", "xeon-5218-ddr4", self.dir / "runs")
        self.find("Choose one of 2 traces")
        second = self.listed("Traces")[1]
        self.assertIn("b <&>", second.name)
        self.click(second)
        self.wait(lambda: len(self.column("Sockets", "Node")) == 4)

        self.launch()
        self.assertIn("b <&>", self.listed("Recent traces")[0].name)

    def test_drop_on_results_compares(self):
        other = self.sample("other", "--seed", 2)
        self.launch("--sample")
        self.see("Memory was saturated")
        self.cli("check", other, "-o", "other.summary")
        self.drop(self.dir / "other.summary")
        self.see("other.summary is a summary")
        self.press("Close")
        self.wait(lambda: not self.present("This could not be opened"))
        self.drop(*other.parent.glob("synthetic.*"))
        self.press("Compare")
        self.find(re.compile("^Change B"), "button")

    def test_failure_is_a_view_with_a_way_back(self):
        (self.dir / "broken.prv").write_text("not a trace\n")
        self.launch("broken.prv")
        self.find("This could not be opened")
        self.see("broken.prv")
        self.press("Back")
        self.find("Drop a trace or a recording here")

    def test_cancel_ends_a_long_read(self):
        """Many copies of one gzip member unpack to far more than can be read during the test."""
        trace = self.sample()
        packed = trace.with_suffix(".prv.gz")
        block = gzip.compress(b"#\n" * 20_000_000)
        packed.write_bytes(gzip.compress(trace.read_bytes(), 1) + block * 1000)
        trace.unlink()

        self.launch(packed)
        self.find("Reading the trace")
        self.press("Cancel")
        self.find("Drop a trace or a recording here")
        self.press("Try the Sample")
        self.see("Memory was saturated")

    @needs_data
    def test_every_view_of_every_real_trace_shows_or_explains(self):
        def answered():
            for widget in desktop.shown(self.app):
                role, name = widget.getRoleName(), widget.name
                if ((role.endswith("table") and len(widget))
                        or (role == "chart" and name != "Time strip")
                        or re.search("cannot feed|^Findings|second trace|more runs", name)):
                    return True
            return False

        traces = [*DATA.glob("traces/*/*.prv*"), *LULESH.glob("*.prv")]
        self.assertGreater(len(traces), 8)
        for trace in traces:
            with self.subTest(trace.name):
                self.launch("--platform", "xeon-5218-ddr4", trace)
                views = self.find("Views", "list box")
                for index, row in enumerate(views):
                    views.querySelection().selectChild(index)
                    self.wait(answered, f"the view {row.name}")
                self.quit()

    def test_shortcuts_are_listed(self):
        """The program ends with their window open. Freed memory is spoiled, to show any use."""
        self.env.update(G_SLICE="always-malloc", MALLOC_PERTURB_="165")
        self.launch()
        self.keys("ctrl+question")
        self.see("Save the analysis")

    def test_wrong_usage_and_no_display(self):
        del self.env["DISPLAY"]
        self.assertIn("headroom 0", self.run_program("headroom", "--version").stdout)
        self.assertIn("nowhere", self.run_program("headroom", "--view=nowhere", status=2).stderr)
        self.assertIn("headroom-cli", self.run_program("headroom", "--sample", status=1).stderr)


if __name__ == "__main__":
    desktop.main()
