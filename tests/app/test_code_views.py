"""The Code and MPI views, and the source pane."""

import desktop

PLATFORM = ("--platform", "xeon-5218-ddr4")
BY_FUNCTION = "Sampled lines by function"
BANDWIDTH = "Bandwidth (GB/s)"


class CodeViews(desktop.DesktopTest):
    def expect(self, title, heading, rows, column, decimals):
        figures = [f"{row[column]:.{decimals}f}" for row in rows]

        def shown():
            """A figure that would round to zero is shown with more decimals."""
            return [f"{float(text):.{decimals}f}" for text in self.column(title, heading)]
        self.wait(lambda: shown() == figures, f"{heading} of {figures}")

    def test_grouping_and_placement_agree_with_the_command_line(self):
        trace = self.sample()
        self.launch(*PLATFORM, "--view", "code", trace)
        self.pick("Show", "As a list")
        self.pick("Group by", "OpenMP regions")
        self.expect("OpenMP regions", "Node bandwidth (GB/s)", self.table("openmp", trace),
                    "bandwidth_gb_s", 1)
        self.pick("Group by", "User functions")
        self.press("Placement…")
        self.enter("Each rank’s socket", "0,0,0,0,1,1,1,1")
        self.expect("User functions", BANDWIDTH,
                    self.table("functions", trace, "--placement", "block"), "bandwidth_gb_s", 1)
        self.press("By band", "check box")
        self.wait(lambda: self.column("User functions by bandwidth band", "Name")[:1] == ["High"])
        self.enter("Each rank’s socket", "left")
        self.see("“left” is not a placement")

    def test_a_click_opens_the_source_and_asks_for_it_once(self):
        trace = self.sample()
        sources = self.dir / "project" / "src"
        sources.mkdir(parents=True)
        for file in trace.parent.glob("*.c"):
            file.rename(sources / file.name)

        self.launch(*PLATFORM, "--view", "code", trace)
        self.wait(lambda: self.column(BY_FUNCTION, "Name")[:1] == ["CalcForce"])
        self.click(self.cell(BY_FUNCTION, 0, "Stress"))
        self.press("Choose the Source Folder…")
        dialog = self.find(role="file chooser")
        self.keys("ctrl+l")
        entry = self.find(role="text", root=dialog)
        entry.queryEditableText().setTextContents(str(sources.parent))
        self.press("Open")
        self.wait(lambda: self.source_line() == 27, "the hot line")
        self.see("Sampled lines: CalcForce")

        self.press("Close the source")
        self.wait(lambda: not self.present("Source code"))
        self.pick("Show", "As a list")
        self.pick("Group by", "MPI call sites")
        first = self.table("call-sites", trace)[0]
        self.wait(lambda: self.column("MPI call sites", "Location")[:1] == [first["location"]])
        self.click(self.cell("MPI call sites", 0, "Stress"), times=2)
        self.wait(lambda: self.source_line() == first["line"], "the call site")

        self.click(self.find("Source code", "text"))
        self.keys("Escape")
        self.wait(lambda: not self.present("Source code"))
        self.quit()
        self.launch(*PLATFORM, "--view", "code", trace)
        self.wait(lambda: self.column(BY_FUNCTION, "Name")[:1] == ["CalcForce"])
        self.click(self.cell(BY_FUNCTION, 0, "Stress"))
        self.wait(lambda: self.source_line() == 27, "the hot line, from the remembered folder")

    def test_the_matrix_selects_ranks_for_the_tables(self):
        trace = self.sample("sample", "--plain")
        self.launch(*PLATFORM, "--view", "mpi", trace)
        self.show_tab("Figures")
        self.expect("Efficiency", "Load balance (%)", self.table("efficiency", trace),
                    "load_balance", 2)
        self.show_tab("Waiting")
        self.expect("Waiting for other ranks", "Waiting (s)", self.table("waits", trace),
                    "seconds", 4)
        self.show_tab("Ranks")
        self.wait(lambda: len(self.column("Ranks", "Rank")) == 8)
        self.click(self.find("Matrix", "chart"), 0.3, 0.2)
        self.wait(lambda: len(self.column("Ranks", "Rank")) in (1, 2))


if __name__ == "__main__":
    desktop.main()
