"""The Compare view: a second run, and the estimate for another memory."""

import desktop
from harness import EPEEC, LULESH, needs_data
from steps import write_steps
from story import PLATFORM


class CompareView(desktop.DesktopTest):
    def compare_with(self, trace):
        self.find("A comparison needs a second trace.")
        self.drop(trace)
        self.press("Compare")

    def on_page(self, start):
        """The widgets whose names start so, even below the fold, where none counts as showing."""
        def walk(root):
            for child in filter(lambda widget: widget is not None, root):
                yield child
                if not child.getRoleName().endswith("table"):
                    yield from walk(child)
        return [widget for widget in walk(self.app) if widget.name.startswith(start)]

    def first_row(self, title):
        tables = [w.queryTable() for w in self.on_page(title) if w.getRoleName().endswith("table")]
        return {table.getColumnDescription(i): table.getAccessibleAt(0, i).name
                for table in tables if table.nRows for i in range(table.nColumns)}

    def expect_end(self, text):
        self.wait(lambda: self.find("To", "text").queryText().getText(0, -1) == text, text)

    def test_the_main_loop_switch(self):
        trace = write_steps(self.dir / "run", [88] * 6, head=20, tail=5, memory=[10])
        self.launch(*PLATFORM, trace)
        self.press("Main loop", "check box")
        self.find("4 iterations, 400 ms")
        self.keys("ctrl+s")
        self.launch(self.save_as(self.dir / "kept.headroom"))
        self.find("4 iterations, 400 ms")
        self.press("Main loop", "check box")
        self.see("The whole run.")

        self.enter("To", "100 ms")
        self.press("Main loop", "check box")
        self.see("holds no whole iteration")

    @needs_data
    def test_a_longer_run_stretches_only_the_comparison(self):
        self.launch("--platform", EPEEC, "--view", "compare", LULESH / "lulesh_7+1.prv")
        self.compare_with(LULESH / "lulesh_4+4.prv")
        self.expect_end("1.616 s")
        self.show_view("Timeline")
        self.expect_end("567.5 ms")

        self.show_view("Compare")
        self.expect_end("1.616 s")
        self.enter("From", "1 s")
        self.show_view("Overview")
        self.see("The selection lies past the end of lulesh_7+1")
        self.find("Past the end of this run.")

    @needs_data
    def test_two_real_runs(self):
        self.launch("--platform", EPEEC, "--view", "compare", LULESH / "lulesh_4+4.prv")
        self.find("Drop a second trace here")
        self.compare_with(LULESH / "lulesh_7+1.prv")
        self.see("is slower than lulesh_4+4 (A): 341 ms against 323 ms per iteration")

        def figure(title):
            row = self.column("Figures", "Figure").index(title)
            return [self.cell("Figures", row, heading).name
                    for heading in ("A: lulesh_4+4", "B: lulesh_7+1", "Change", "B is")]
        self.wait(lambda: "Duration" in self.column("Figures", "Figure"))
        self.assertEqual(figure("Time per iteration"), ["323 ms", "341 ms", "+18.1 ms", "worse"])
        self.assertEqual(figure("Duration"), ["1.62 s", "567 ms", "not comparable", "–"])

        self.press("Main loop", "check box")
        self.wait(lambda: figure("Duration")[:3] == ["1.29 s", "341 ms", "not comparable"])
        self.press("By totals", "check box")
        self.see("Which run is faster cannot be told")
        self.press("By totals", "check box")

        self.enter("Placement of B", "0,0,0,0,0,0,0,1")
        self.wait(lambda: self.on_page("Only B has a placement"))
        self.wait(lambda: self.first_row("Findings in both runs").get("In B") == "over threshold")
        self.wait(lambda: self.first_row("Computations, per iteration").get("B is") == "worse")
        self.assertTrue(self.on_page("Both runs on the curves"))

    def test_the_estimate_follows_the_core(self):
        trace = self.sample()

        def expect(*options):
            rows = self.table("predict", trace, "--on", "epyc-7742-ddr4", *options)
            figures = [f"{row['speedup']:.3f}" for row in rows]
            title = "Estimate for the memory of EPYC 7742, 8 × DDR4-3200"
            self.wait(lambda: self.column(title, "Speed-up") == figures, f"speed-ups of {figures}")
            return figures

        self.launch("--platform", "xeon-5218-ddr4", "--view", "compare", trace)
        self.show_tab("Another memory")
        self.find("What if this ran on another memory?")
        self.see("None was measured")
        self.click(self.find(role="combo box"))
        self.keys("Down", "Return")
        usual = expect()

        self.click(self.find("Highest IPC", "spin button"), across=0.15, times=3)
        self.keys("0", "period", "5", "Return")
        self.assertNotEqual(expect("--ipc-max", 0.5), usual)


if __name__ == "__main__":
    desktop.main()
