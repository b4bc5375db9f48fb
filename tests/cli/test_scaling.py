"""Scaling studies: their figures, their verdict, and the odd sets of runs that users bring."""

import csv
import shutil
import subprocess
import unittest

from harness import DATA, ProgramTest, needs_data
from series import write_run, write_saturating
from story import OPENMP, PLATFORM, Rows, Story

EPOCH = DATA / "traces" / "epoch"


class Scaling(ProgramTest, Rows):
    def run_of(self, ranks, step, name=None, **options):
        return write_run(self.dir / "runs" / (name or f"n{ranks}"), ranks, step, **options)

    def summary(self, *args):
        return self.table("scaling-summary", *args)[0]

    def notes(self, *args):
        return self.cli("show", "scaling", *args).stderr

    def test_factors_in_any_order_without_a_run_of_one_rank(self):
        small = self.run_of(2, 40)
        large = self.run_of(8, 15, late=8, ipc=1.6)
        rows = self.table("scaling", large, small, large)
        self.assertEqual(rows, self.table("scaling", "runs"))
        self.assertEqual([(row["ranks"], row["threads"]) for row in rows], [(2, 2), (8, 8)])
        self.check(rows[0], speedup=1.0, global_efficiency=100.0, trace="n2/story.prv")
        self.check(rows[1], speedup=40 / 23, ideal_speedup=4.0, load_balance=1600 / 23,
                   communication_efficiency=100.0, computation_scalability=62.5,
                   ipc_scalability=80.0, frequency_scalability=100.0,
                   instruction_scalability=62.5 / 0.8, global_efficiency=1000 / 23,
                   scaling="strong")

        summary = self.summary("runs")
        self.check(summary, factor="load_balance", saturated_from_ranks=None)
        self.assertIn("solver", summary["code"])
        self.assertIn("which costs 28.0 ms of the 92.0 ms on 8 ranks", summary["text"])
        self.assertIn("The next limit is", summary["text"])
        losses = [row["lost_seconds"] for row in self.table("scaling-code", "runs")]
        self.assertAlmostEqual(sum(losses), 0.092 - 0.160 / 4)

    def test_weak_scaling_is_detected_said_and_settable(self):
        self.run_of(1, 40)
        self.run_of(4, 50, ipc=1.6)
        self.assertIn("Weak scaling is assumed", self.notes("runs"))
        self.check(self.table("scaling", "runs")[1], scaling="weak", speedup=0.8,
                   computation_scalability=80.0, instruction_scalability=100.0)
        self.check(self.table("scaling", "runs", "--scaling", "strong")[1], scaling="strong",
                   speedup=0.8, computation_scalability=20.0, instruction_scalability=25.0)
        self.assertNotIn("assumed", self.notes("runs", "--scaling", "weak"))

    def test_start_up_is_named_and_counted_on_request(self):
        self.run_of(1, 80, start=20)
        self.run_of(4, 20, start=60)
        self.check(self.summary("runs"), factor="start-up", code="MPI_Init")
        self.check(self.table("scaling", "runs")[1], speedup=4.0)
        self.check(self.table("scaling", "runs", "--with-startup")[1], speedup=340 / 140)
        self.check(self.table("scaling", "runs", "--main-loop")[1], speedup=4.0,
                   seconds_per_iteration=0.02)

    def test_falling_ipc_beside_bandwidth_and_saturation(self):
        write_saturating(self.dir / "runs")
        rows = self.table("scaling", "runs", *PLATFORM)
        self.assertEqual([round(row["worst_bandwidth_gb_s"]) for row in rows], [35, 70, 110, 110])
        self.assertEqual([round(row["worst_saturated_percent"]) for row in rows], [0, 0, 100, 100])
        summary = self.summary("runs", *PLATFORM)
        self.check(summary, scaling="strong", factor="ipc_scalability", saturated_from_ranks=4)
        self.assertIn("solver_step", summary["code"])
        self.assertIn("IPC falls from 2.00 to 0.80, while the busiest socket goes from 35.0 to "
                      "110.0 GB/s and its stress", summary["text"])
        self.assertIn("saturates from 4 ranks on", summary["text"])
        self.assertIn("It takes a platform", self.summary("runs")["text"])

    def test_plots_and_reports(self):
        paths = write_saturating(self.dir / "runs")
        for kind in ("speedup", "factors", "curves"):
            self.cli("plot", f"scaling-{kind}", *paths, *PLATFORM, "-o", f"{kind}.svg")
        self.assertEqual(len({path.read_bytes() for path in self.dir.glob("*.svg")}), 3)
        self.cli("plot", "curves", *paths, "-o", "c.png", status=2)

        self.cli("report", "runs", *PLATFORM, "-o", "r.html")
        self.cli("report", paths[0], paths[3], "--scaling=auto", *PLATFORM, "-o", "r.pdf")
        texts = {"Scaling over 4 runs": (self.dir / "r.html").read_text()}
        if shutil.which("pdftotext"):
            texts["Scaling over 2 runs"] = subprocess.check_output(
                ["pdftotext", self.dir / "r.pdf", "-"], text=True)
        for title, text in texts.items():
            for part in (title, "falling IPC", "POP’s factors", "The runs on the curves",
                         "What does not scale to 8 ranks", "n8/story.prv, on 8 ranks"):
                self.assertTrue(part in " ".join(text.split()), part)
            self.assertNotIn(str(self.dir), text)

    def test_hybrid_runs_and_serial_code(self):
        for threads in (1, 4):
            story = Story(2, 20 + 80 // threads, threads=threads)
            for rank in range(2):
                story.compute(rank, 0, 20)
                for thread in range(threads):
                    story.compute((rank, thread), 20, story.end)
                    story.region((rank, thread), OPENMP, 20, story.end, ("sweep", "a.c", 9))
                story.call(rank, "MPI_Barrier", story.end, story.end)
            (self.dir / f"runs/t{threads}").mkdir(parents=True)
            story.write(self.dir / f"runs/t{threads}")
        self.check(self.table("scaling", "runs")[1], ranks=2, threads=8, speedup=2.5,
                   mpi_parallel_efficiency=100.0, openmp_efficiency=62.5, serial_percent=37.5)
        summary = self.summary("runs")
        self.check(summary, factor="serial")
        self.assertIn("from 2 ranks to 2 ranks of 4 threads", summary["text"])

    def test_one_size_shows_no_scaling(self):
        first = self.run_of(2, 40, "a")
        self.assertIn("One run shows no scaling", self.summary(first)["text"])
        self.run_of(2, 50, "b")
        self.assertIn("same number of threads", self.summary("runs")["text"])
        self.run_of(4, 20)
        self.assertIn("a/story.prv is the reference", self.notes("runs"))
        self.assertEqual([row["speedup"] for row in self.table("scaling", "runs")], [1, 0.8, 2])
        self.assertIn("Nothing limits scaling up to 4 ranks", self.summary("runs")["text"])

    def test_other_programs_and_other_problems(self):
        self.run_of(1, 40)
        self.run_of(2, 20, program="other")
        self.assertIn("different programs", self.summary("runs")["text"])
        self.check(self.table("scaling", "runs")[1], speedup=None, parallel_efficiency=100.0)
        self.check(self.table("scaling", "runs", "--scaling", "strong")[1], speedup=2.0)
        self.run_of(4, 1)
        self.assertIn("n4/story.prv does 0.1 times the work", self.notes("runs"))
        self.assertIn("only if the runs cover like work", self.summary("runs")["text"])

    def test_a_run_without_counters_lacks_only_their_factors(self):
        self.run_of(1, 40)
        self.run_of(2, 25, ipc=None)
        self.check(self.table("scaling", "runs")[1], computation_scalability=80.0,
                   ipc_scalability=None, instruction_scalability=None)
        summary = self.summary("runs")
        self.check(summary, factor="computation_scalability")
        self.assertIn("It takes counters of instructions and cycles", summary["text"])

    def test_cuts_are_compared_by_iteration(self):
        self.run_of(1, 38, call=2, steps=5, cut=True)
        self.run_of(2, 18, call=2, steps=12, cut=True)
        self.check(self.table("scaling", "runs")[1], speedup=2.0, seconds_per_iteration=0.02)
        self.assertIn("by one iteration", self.notes("runs"))

    def test_a_damaged_run_is_left_out_and_wrong_options_are_refused(self):
        self.run_of(1, 40)
        self.run_of(2, 20)
        for option in ("--to=1ms", "--ranks=0"):
            self.assertIn("about one run",
                          self.cli("show", "scaling", "runs", option, status=2).stderr)
        (self.dir / "runs/broken.prv").write_text("not a trace\n")
        done = self.cli("show", "scaling", "runs", "--format", "csv", status=1)
        self.assertEqual(len(done.stdout.splitlines()), 3)
        self.assertEqual(done.stderr.count("left out of the study"), 1)
        self.assertIn("broken.prv", done.stderr)

    @needs_data
    def test_epoch_matches_the_published_factors(self):
        with open(EPOCH / "modelfactors.csv") as file:
            published = {name: values for name, *values in csv.reader(file, delimiter=";")}
        names = {"speedup": "Speedup", "serialisation_efficiency": "Serialization efficiency",
                 "ipc_scalability": "IPC scalability"}
        rows = self.table("scaling", EPOCH, "--with-startup")
        self.assertEqual([row["ranks"] for row in rows], [1, 2, 4, 16])
        for row in rows:
            replay = 0.7 if row["ranks"] == 16 else 0.003
            slack = dict(speedup=1e-5, parallel_efficiency=1e-5, load_balance=1e-5,
                         communication_efficiency=1e-5, computation_scalability=1e-5,
                         global_efficiency=1e-5, serialisation_efficiency=replay,
                         transfer_efficiency=replay, ipc_scalability=0.1,
                         instruction_scalability=0.1, frequency_scalability=0.1)
            place = published["Number of processes"].index(str(row["ranks"]))
            for column, delta in slack.items():
                name = names.get(column, column.replace("_", " ").capitalize())
                self.assertAlmostEqual(row[column], float(published[name][place]), delta=delta,
                                       msg=f"{column} on {row['ranks']}")

        summary = self.summary(EPOCH)
        self.check(summary, scaling="strong", factor="start-up", code="MPI_Init")
        for part in ("speed-up is 9.4", "main loop it is 15.0", "IPC does not fall"):
            self.assertIn(part, summary["text"])

    @unittest.skipUnless((DATA / "pypop-imagemagick").is_dir(), "PyPOP's series is absent")
    def test_imagemagick_matches_pypop(self):
        rows = self.table("scaling", DATA / "pypop-imagemagick", "--with-startup")[1:]
        for column, values in (("threads", [2, 4, 6, 8]),
                               ("serial_percent", [27.10, 50.15, 56.12, 62.68]),
                               ("parallel_efficiency", [72.31, 48.85, 38.48, 32.52]),
                               ("computation_scalability", [97.77, 87.53, 73.91, 71.75])):
            self.assertEqual([round(row[column], 2) for row in rows], values, column)


if __name__ == "__main__":
    unittest.main()
