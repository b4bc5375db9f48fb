"""The Flow view: its graph, its tables and its exports."""

import itertools

import desktop
from harness import LULESH, needs_data

PLATFORM = ("--platform", "xeon-5218-ddr4")

# Stands first on the PATH. It hangs the first time, and then hands over to the real one.
STALLING_DOT = """#!/bin/sh
mkdir stalled 2>/dev/null && exec sleep 600
PATH=${PATH#*:} exec dot "$@"
"""


class FlowView(desktop.DesktopTest):
    def open_sample(self):
        self.trace = self.sample("sample", "--plain", "--steps", 8)
        self.launch(*PLATFORM, "--view", "flow", self.trace)
        self.expect_iterations(range(1, 9))

    def expect_iterations(self, numbers):
        wanted = [str(number) for number in numbers]
        self.wait(lambda: self.column("Iterations", "Iteration") == wanted, f"iterations {wanted}")

    def is_tall(self, graph):
        """Only the unfolded graph is taller than the window."""
        return desktop.box(graph).height > desktop.box(self.find(role="frame")).height

    def fold(self, graph):
        self.wait(lambda: self.is_tall(graph), "the unfolded graph")
        self.pick("Unfold", "Nothing")
        self.wait(lambda: not self.is_tall(graph), "the folded graph")

    def point_at(self, graph, start):
        """Moves the pointer down the graph until what it is on is described so."""
        def described():
            graph.clearCache()
            return graph.description.startswith(start)

        def move(percent):
            desktop.xdotool("mousemove", *desktop.point(graph, 0.4, percent / 100))

        def search():
            for percent in itertools.cycle(range(10, 100, 3)):
                move(percent)
                yield False
                if described():
                    # That may be an earlier place's description, so clear it and come back.
                    move(1)
                    self.wait(lambda: not described())
                    move(percent)
                    yield False
                    yield described()
        self.wait(search().__next__, start)

    def test_clicking_a_loop_selects_its_moments(self):
        self.open_sample()
        self.assertEqual(self.column("Phases", "Phase"), ["Start", "Loop 1", "End"])
        graph = self.find("Event flow graph", "chart")
        self.fold(graph)
        self.point_at(graph, "Loop 1\n")
        desktop.xdotool("click", 1)
        self.wait(lambda: self.column("Phases", "Phase") == ["Loop 1"], "only the loop's phase")

    def test_folding_while_the_first_graph_is_laid_out(self):
        self.write_program("dot", STALLING_DOT)
        self.env["PATH"] = f"{self.dir}:{self.env['PATH']}"
        self.open_sample()
        self.wait((self.dir / "stalled").exists, "dot to start")
        self.pick("Unfold", "Nothing")
        graph = self.find("Event flow graph", "chart")
        self.point_at(graph, "Loop 1\n")
        self.assertFalse(self.is_tall(graph))

    def test_picking_an_iteration_narrows_the_loops(self):
        self.open_sample()
        self.click(self.cell("Iterations", 2, "Iteration"))
        self.show_tab("Loops")
        self.wait(lambda: self.column("Loops", "Iterations")[:1] == ["1"], "one iteration")

    def test_tables_work_without_dot(self):
        self.env["PATH"] = str(self.dir)
        self.open_sample()
        self.see("“graphviz”")

    def test_iterations_of_an_inner_loop(self):
        self.open_sample()
        self.enter("Loop", "1.3")
        self.expect_iterations(range(1, 25))

    def test_exports_match_the_command_line(self):
        self.open_sample()
        for suffix, button in (("efg", "Save .efg"), ("dot", "Save DOT"), ("svg", "Save SVG")):
            self.press(button)
            saved = self.save_as(self.dir / f"window.{suffix}").read_bytes()
            self.cli("flow", self.trace, *PLATFORM, "-o", f"terminal.{suffix}")
            if suffix == "svg":
                self.assertIn(b"<svg", saved)
            else:
                self.assertEqual(saved, (self.dir / f"terminal.{suffix}").read_bytes())

    @needs_data
    def test_lulesh_by_rank_group(self):
        self.launch(*PLATFORM, "--view", "flow", LULESH / "lulesh_4+4.prv")
        self.wait(lambda: self.column("Iterations", "Ends with") == ["MPI_Allreduce"] * 5)
        self.pick("Rank group", "3: rank 2")
        self.see("calls of rank 2")


if __name__ == "__main__":
    desktop.main()
