"""--main-loop selects the whole iterations of a run's main loop, in every command."""

import unittest

from harness import DATA, LULESH, ProgramTest, needs_data
from steps import write_steps
from story import PLATFORM


class MainLoopTest(ProgramTest):
    def selected(self, trace, *options):
        """In milliseconds."""
        rows = self.table("efficiency", trace, "--main-loop", *options)
        return round(1000 * rows[0]["seconds"], 3)

    def test_only_whole_iterations_count(self):
        self.assertEqual(self.selected(write_steps(self.dir / "whole", [88] * 6)), 600)
        # Each end of the cut falls in a computation, in a call, or between the step's two calls.
        for head, tail in ((20, 50), (88.5, 0.5), (95, 5)):
            trace = write_steps(self.dir / f"cut{head}", [88] * 6, head=head, tail=tail)
            self.assertEqual(self.selected(trace), 400, (head, tail))

    def test_within_a_selected_time(self):
        trace = write_steps(self.dir / "run", [88] * 6)
        self.assertEqual(self.selected(trace, "--from=50ms", "--to=450ms"), 300)
        done = self.cli("show", "budget", trace, "--main-loop", "--to=50ms", status=1)
        self.assertIn("no whole iteration of the main loop of run", done.stderr)

    def test_a_run_without_a_loop_is_refused(self):
        done = self.cli("show", "budget", write_steps(self.dir / "once", [88]), "--main-loop",
                        status=1)
        self.assertIn("once has no main loop", done.stderr)

    def test_every_command_takes_it(self):
        trace = write_steps(self.dir / "run", [88] * 6, head=20, tail=5,
                            memory=[lambda time: 10 if 80 < time < 480 else 90])
        self.assertAlmostEqual(
            self.table("sockets", trace, "--main-loop", *PLATFORM)[0]["peak_gb_s"], 10, 3)
        for command, output in ((("plot", "histogram"), "out.png"), (("flow",), "out.dot"),
                                (("convert",), "out.prv")):
            with self.subTest(command):
                def made(*options):
                    self.cli(*command, trace, *PLATFORM, "-o", output, *options)
                    return (self.dir / output).read_bytes().splitlines()[1:]
                self.assertEqual(made("--main-loop"), made("--from=80ms", "--to=480ms"))
                self.assertNotEqual(made("--main-loop"), made())
        self.cli("report", trace, *PLATFORM, "--main-loop", "-o", "out.html")
        self.assertIn("Only the whole iterations", (self.dir / "out.html").read_text())

    @needs_data
    def test_real_runs(self):
        self.assertAlmostEqual(self.selected(LULESH / "lulesh_4+4.prv"), 4 * 323, delta=2)
        self.assertAlmostEqual(self.selected(LULESH / "lulesh_7+1.prv"), 341, delta=0.5)
        self.assertAlmostEqual(self.selected(DATA / "known/omp_balanced"), 1500, delta=10)

    def test_one_loop_does_not_cut_off_the_other_run(self):
        pair = [write_steps(self.dir / name, [88] * 4, head=head, memory=[10])
                for name, head in (("a", 20), ("b", 70))]
        plot = ("plot", "timeline", *pair, "--platform=xeon-5218-ddr4", "--colour-by=run", "-o")
        self.cli(*plot, "all.png")
        self.assertIn("--main-loop has no effect",
                      self.cli(*plot, "loop.png", "--main-loop").stderr)
        self.assertEqual((self.dir / "all.png").read_bytes(), (self.dir / "loop.png").read_bytes())


if __name__ == "__main__":
    unittest.main()
