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
        for button in ("Next", "Next", "Analyse"):
            self.press(button)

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
        self.see("Socket imbalance changed most")
        self.wait(lambda: "new" in self.column("Findings that came or went", "In B"))

        self.show_tab("Curves")
        self.find("Both runs on the curves")
        self.show_tab("Code and data")
        self.wait(lambda: self.column("MPI calls: A against B", "Name")[:1] == ["MPI_Allreduce"])
        self.enter("Placement of B", "0,0,0,0,0,0,0,1")
        self.see("Only B has a placement")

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
