"""The Objects view, from the table to the source line."""

import desktop

ACCESSES = "Memory accesses"


class ObjectsView(desktop.DesktopTest):
    def test_from_the_table_to_the_allocation(self):
        self.launch("--sample", "--view", "objects")
        self.wait(lambda: self.column(ACCESSES, "Name")[:1] == ["wave.c:6 > wave.c:48"])

        self.enter("or in any order", "function,line")
        self.wait(lambda: self.column(ACCESSES, "Name")[:1] == ["CalcForce"])
        self.click(self.cell(ACCESSES, self.column(ACCESSES, "Name").index("Integrate"), "Loads"))
        plotted = self.find("Plot", "text").queryText()
        self.wait(lambda: plotted.getText(0, -1).startswith("wave.c:8"))

        self.press("Open allocation")
        self.wait(lambda: any("velocity = calloc" in text.queryText().getText(0, -1)
                              for text in self.present(role="text")))

    def test_sharing_and_placement(self):
        self.launch("--sample", "--view", "objects")
        self.show_tab("Memory Bound")
        self.wait(lambda: "DRAM Bound" in self.column("Memory Bound", "Metric"))

        self.show_tab("Fast memory")
        self.enter("Fast memory of a node", "1 GiB")
        self.wait(lambda: self.column("Objects for a fast memory", "Put in fast memory")
                  == ["no", "yes", "yes", "no"])

        self.show_tab("Sharing")
        row = self.wait(lambda: self.column("Shared cache lines", "Object")).index("total_energy")
        self.assertEqual(self.column("Shared cache lines", "What")[row], "Suspected true sharing")
        self.click(self.cell("Shared cache lines", row, "Object"))
        self.find("A shared cache line")

    def test_perf_text(self):
        lines = (f"7/{7 + i % 2} 1.{i:03}: {64 + i % 2 * 8:x} <b>&counts "
                 f"{'5080144' if i % 4 < 2 else '668800842'} |OP|LCK No 90 401136 f\n"
                 for i in range(20))
        (self.dir / "samples.txt").write_text("".join(lines))
        self.launch("--platform", "xeon-5218-ddr4", "--view", "objects", "samples.txt")
        self.wait(lambda: "<b>&counts" in self.column(ACCESSES, "Name"))
        self.show_tab("Sharing")
        self.wait(lambda: self.column("Shared cache lines", "What") == ["Confirmed false sharing"])

    def test_says_what_to_record(self):
        self.launch("--platform", "xeon-5218-ddr4", "--view", "objects",
                    self.sample("plain", "--plain"))
        self.see("<pebs-sampling>")
        self.show_tab("Memory Bound")
        self.see("STALLS_L3_MISS")


if __name__ == "__main__":
    desktop.main()
