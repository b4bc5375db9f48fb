"""The time budget and the causes of waiting, on small synthetic traces."""

import shutil
import subprocess
import unittest

from harness import ProgramTest
from story import MS, OPENMP, PLATFORM, Rows, Story

LOCK, FLUSH, POLLS, POLL_TIME, SIZE, TARGET = (60000007, 40000003, 50000304, 50000305, 50001000,
                                               50001001)


def at(line):
    return ("main", "a.c", line)


class Budget(ProgramTest, Rows):
    def budget(self, story, *options):
        rows = self.table("budget", story.write(self.dir), *options)
        self.assertAlmostEqual(sum(row["percent"] for row in rows), 100)
        return {row["category"]: round(row["seconds"] * 1000, 3) for row in rows}

    def findings(self, story, *options):
        return self.table("findings", story.write(self.dir), *options)

    def test_start_up_and_untraced_time_are_left_out_for_all(self):
        story = Story(2, 100)
        for rank, start in enumerate((10, 20)):
            story.compute(rank, 0, start - 1)
            story.call(rank, "MPI_Init", start - 1, start)
            story.compute(rank, start, 50)
            story.state(rank, 50, 60, 14 if rank else 1)
            story.compute(rank, 60, 98)
            story.call(rank, "MPI_Finalize", 98, 100)
        self.assertEqual(self.budget(story), {"computing": 136, "start-up": 44, "not-traced": 20})
        self.assertEqual(self.budget(story, "--with-startup"),
                         {"computing": 174, "other": 6, "not-traced": 20})
        self.assertEqual(self.budget(story, "--from=15ms", "--to=55ms", "--ranks=0"),
                         {"computing": 30, "start-up": 5, "not-traced": 5})
        self.assertIn("Nothing could be judged",
                      self.cli("show", "findings", self.dir, "--to=10ms").stdout)

    def test_a_share_has_one_base(self):
        story = Story(2, 100)
        for rank in range(2):
            story.compute(rank, 0, 49)
            story.call(rank, "MPI_Init", 49, 50)
        story.call(0, "MPI_Recv", 50, 90)
        story.compute(0, 90, 100)
        story.compute(1, 50, 90)
        story.call(1, "MPI_Send", 90, 90.001)
        story.compute(1, 90.001, 100)
        story.message(1, 90, 0, 90, posted=50)
        trace = story.write(self.dir)
        self.check(self.by("category", self.table("budget", trace))["late-sender"], percent=20.0)
        for table in "waits", "mpi":
            self.check(self.by("name", self.table(table, trace))["MPI_Recv"], time_percent=20.0)
        self.assertRegex(self.table("findings", trace)[0]["text"],
                         "40% of their time.*as in the budget, it is 20%")

    def test_a_send_waits_only_if_it_outlasts_the_posting(self):
        story = Story(2, 100)
        story.call(0, "MPI_Send", 0, 1)
        story.call(0, "MPI_Send", 1, 62)
        story.compute(0, 62, 100)
        story.compute(1, 0, 50)
        story.call(1, "MPI_Recv", 50, 51)
        story.compute(1, 51, 60)
        story.call(1, "MPI_Recv", 60, 62)
        story.compute(1, 62, 100)
        story.message(0, 0, 1, 51, posted=50)
        story.message(0, 1, 1, 62, posted=60)
        self.assertEqual(self.budget(story), {"computing": 135, "late-receiver": 59, "transfer": 6})

    def test_probes_and_polling_wait_for_the_sender(self):
        story = Story(2, 100)
        story.call(0, "MPI_Probe", 0, 31)
        story.call(0, "MPI_Recv", 31, 32)
        story.compute(0, 32, 99)
        story.events(0, 39, (POLLS, 0))
        story.events(0, 99, (POLL_TIME, 30 * MS), (POLLS, 3))
        story.call(0, "MPI_Test", 99, 100)
        for begin, sent, posted, received in (0, 30, 31, 32), (31, 99, 32, 100):
            story.compute(1, begin, sent)
            story.call(1, "MPI_Send", sent, sent + 1)
            story.message(1, sent, 0, received, posted=posted)
        self.assertEqual(self.budget(story, "--ranks=0"),
                         {"computing": 37, "late-sender": 60, "transfer": 3})

    def test_threads_that_come_and_go_share_cores(self):
        story = Story(1, 101, threads=200)
        for thread in range(200):
            story.compute((0, thread), thread / 2, thread / 2 + 1)
        trace = story.write(self.dir)
        self.check(self.table("efficiency", trace)[0], parallel_efficiency=100 * 100 / 101)
        self.assertIn("come and go", self.cli("show", "findings", trace).stdout)

    def test_a_polling_loop_sleeps_or_works_by_its_cycles(self):
        def polling(cycles):
            story = Story(2, 100)
            story.compute(0, 0, 99)
            story.events(0, 0, (POLLS, 0))
            story.events(0, 99, (POLL_TIME, 1000), (POLLS, 50))
            for time, count in ((0, 0), (99, cycles)) if cycles else ():
                story.counts(0, time, count, count)
            story.call(0, "MPI_Test", 99, 100, at(7))
            story.compute(1, 0, 99)
            story.call(1, "MPI_Send", 99, 100, at(9))
            story.message(1, 99, 0, 100, posted=0)
            return story

        self.assertEqual(self.budget(polling(MS))["late-sender"], 99)
        self.assertEqual(self.findings(polling(300 * MS)), [])
        unsure, = self.findings(polling(None))
        self.check(unsure, kind="late-sender", line=7, seconds=0.0495)
        self.assertIn("cannot tell whether it works or sleeps", unsure["text"])

    def test_non_blocking_and_unnamed_collectives(self):
        story = Story(2, 100)
        for rank, (split, start) in enumerate(((10, 40), (30, 90))):
            story.compute(rank, 0, split)
            story.call(rank, "MPI_Comm_split", split, 31)
            story.compute(rank, 31, start)
            story.call(rank, "MPI_Iallreduce", start, start + 1)
            story.call(rank, "MPI_Waitall", start + 1, 100)
        rows = self.by("name", self.table("waits", story.write(self.dir)))
        self.check(rows["MPI_Comm_split"], seconds=0.02, kind="collective-wait", late_rank=1)
        self.check(rows["MPI_Waitall"], seconds=0.049, kind="collective-wait", late_rank=1)

    def test_one_sided_transfers_are_messages(self):
        story = Story(2, 10)
        for time, name, size in (1, "MPI_Put", 800), (3, "MPI_Get", 16):
            story.call(0, name, time, time + 1)
            story.events(0, time, (SIZE, size), (TARGET, 1))
        rows = self.table("messages", story.write(self.dir))
        self.assertEqual([(row["sender"], row["receiver"], row["bytes"]) for row in rows],
                         [(0, 1, 800), (1, 0, 16)])

    def test_threads(self):
        story = Story(1, 100, threads=2)
        story.compute((0, 0), 0, 50)
        story.region((0, 0), OPENMP, 20, 50, at(5))
        story.state((0, 0), 50, 80, 7)
        story.call((0, 0), "MPI_Comm_rank", 80, 96)
        story.state((0, 0), 96, 100, 12)
        story.events((0, 0), 96, (FLUSH, 1))
        story.compute((0, 1), 20, 30)
        story.state((0, 1), 30, 45, 5)
        story.events((0, 1), 30, (LOCK, 3))
        story.compute((0, 1), 45, 79)
        story.region((0, 1), OPENMP, 20, 79, at(5))
        self.assertEqual(self.budget(story), {"computing": 94, "serial": 20, "lock-wait": 15,
                                              "barrier-wait": 29, "transfer": 32, "runtime": 10})

    def chain(self, steps):
        """Rank 2 is slow in the first of two codes. Rank 1 waits for it, and rank 0 for rank 1."""
        story = Story(3, 10 * steps)
        for start in range(0, 10 * steps, 10):
            for rank, (first, receive) in enumerate(((1, 9.5), (1, 8.5), (6, 8))):
                story.compute(rank, start, start + first)
                story.call(rank, "MPI_Comm_rank", start + first, start + first + 0.01, at(10))
                story.compute(rank, start + first + 0.01, start + first + 1.99)
                story.call(rank, "MPI_Comm_rank", start + first + 1.99, start + first + 2, at(15))
                if rank < 2:
                    story.call(rank, "MPI_Recv", start + first + 2, start + receive, at(20))
                    story.message(rank + 1, start + (8.5, 8)[rank], rank, start + receive,
                                  posted=start + first + 2)
                if rank > 0:
                    story.call(rank, "MPI_Send", start + receive, start + 9.5, at(30))
                story.call(rank, "MPI_Barrier", start + 9.5 + rank / 100, start + 10, at(40))
        return story

    def test_waits_are_followed_back_to_the_code_that_is_longer(self):
        for steps in 5, 4000:
            with self.subTest(steps):
                first = self.findings(self.chain(steps))[0]
                self.check(first, kind="load-imbalance", subject="rank 2", line=9)
                self.assertAlmostEqual(first["seconds"] / steps, 0.01 / 3, delta=0.0002)

    def convert_chain(self, *options):
        story = self.chain(5)
        story.memory(10)
        trace = story.write(self.dir)
        self.cli("convert", trace, *PLATFORM, "--keep-original", "-o", "out/r.prv", *options)
        return {row["category"]: row for row in self.table("budget", trace)}

    def test_the_budget_and_iterations_go_back_to_paraver(self):
        budget = self.convert_chain()
        labels = (self.dir / "out/r.pcf").read_text().split("Time budget category\nVALUES\n")[1]
        names = dict(line.split() for line in labels.split("\n\n")[0].splitlines())
        since, times, iterations = {}, {}, set()
        for line in (self.dir / "out/r.prv").read_text().splitlines():
            *_, rank, _, time, kind, value = line.split(":")
            if kind == "94000013":
                begin, name = since.get(rank, (0, "None"))
                times[name] = times.get(name, 0) + int(time) - begin
                since[rank] = int(time), names[value]
            elif kind == "94000014":
                iterations.add(int(value))
        self.assertEqual(times.pop("None"), 0)
        self.assertEqual(times, {name: round(row["seconds"] * 1e9) for name, row in budget.items()})
        self.assertEqual(iterations, set(range(6)))
        self.assertTrue((self.dir / "out/r.iterations.cfg").exists())
        self.convert_chain("--no-budget")
        self.assertNotIn(":94000013:", (self.dir / "out/r.prv").read_text())
        self.assertFalse((self.dir / "out/r.budget.cfg").exists())

    @unittest.skipUnless(shutil.which("paramedir"), "paramedir is not on the PATH")
    def test_paramedir_gives_the_same_budget(self):
        budget = self.convert_chain()
        subprocess.run(["paramedir", "r.prv", "r.budget_table.cfg", "table"], cwd=self.dir / "out",
                       env=self.env, check=True, capture_output=True)
        rows = [line.split("\t") for line in (self.dir / "out/table").read_text().splitlines()]
        total, = [row for row in rows if row[0] == "Total"]
        for name in "computing", "late-sender", "transfer":
            self.assertAlmostEqual(float(total[rows[0].index(name)]) / 3, budget[name]["percent"],
                                   delta=0.02)

    def test_a_pipeline_drains_without_being_uneven(self):
        story = Story(2, 101)
        story.compute(0, 0, 50)
        story.call(0, "MPI_Send", 50, 51)
        story.call(0, "MPI_Finalize", 51, 52)
        story.call(1, "MPI_Recv", 0, 51)
        story.message(0, 50, 1, 51, posted=0)
        story.compute(1, 51, 100)
        story.call(1, "MPI_Finalize", 100, 101)
        self.assertEqual([row["kind"] for row in self.findings(story)], ["late-sender"])

    def test_an_imbalance_of_pace_is_not_told_to_divide_the_work(self):
        for instructions, words in (40_000, "Divide the work"), (80_000, "The work is even"):
            story = Story(2, 100)
            for rank, time in enumerate((40, 80)):
                story.counts(rank, 0, 0, 0)
                story.compute(rank, 0, time)
                story.counts(rank, time, 80_000 if rank else instructions, 1000 * time)
                story.call(rank, "MPI_Barrier", time, 81, at(3))
            self.assertIn(words, self.findings(story)[0]["advice"])

    def test_a_loss_without_a_pattern_is_a_finding(self):
        story = Story(2, 100)
        for rank in 0, 1:
            story.compute(rank, 0, 60)
            story.call(rank, "MPI_Allreduce", 60, 100, at(7))
        found, = self.findings(story)
        self.check(found, kind="lost-time", seconds=0.04, line=7)
        self.assertIn("MPI_Allreduce", found["text"])
        self.check(self.table("efficiency", self.dir)[0], serialisation_efficiency=100.0,
                   transfer_efficiency=60.0)

    def test_on_an_ideal_network_a_call_waits_for_the_last_of_its_senders(self):
        story = Story(4, 100)
        story.compute(0, 0, 5)
        story.call(0, "MPI_Waitall", 5, 80, at(1))
        story.compute(0, 80, 100)
        for rank, time in (1, 10), (2, 50), (3, 30):
            story.compute(rank, 0, time)
            story.call(rank, "MPI_Isend", time, time + 1, at(2))
            story.message(rank, time, 0, 70 + rank, posted=5)
        self.findings(story)
        self.check(self.table("efficiency", self.dir)[0], transfer_efficiency=70.0)

    def test_a_team_does_not_hide_what_the_network_costs(self):
        story = Story(2, 100, threads=2)
        for rank in 0, 1:
            story.compute(rank, 0, 30)
            story.call(rank, "MPI_Allreduce", 30, 70, at(7))
            story.compute(rank, 70, 100)
            story.compute((rank, 1), 0, 30)
            story.compute((rank, 1), 70, 100)
        story.write(self.dir)
        self.check(self.table("efficiency", self.dir)[0], serialisation_efficiency=100.0,
                   transfer_efficiency=60.0)

    def test_the_replay_of_many_meetings_follows_a_selection(self):
        story = Story(2, 2000)
        for start in range(0, 2000, 10):
            for rank in 0, 1:
                busy = 6 if (start // 10 + rank) % 2 else 3
                story.compute(rank, start, start + busy)
                story.call(rank, "MPI_Allreduce", start + busy, start + 10, at(7))
        story.write(self.dir)
        for times, ideal in ((), 1.2), (("--from", "104ms", "--to", "1702ms"), 0.958):
            self.check(self.table("efficiency", self.dir, *times)[0], ideal_seconds=ideal)

    def test_ranks_that_never_meet_can_be_uneven(self):
        story = Story(2, 101)
        for rank, time in enumerate((40, 100)):
            story.compute(rank, 0, time)
            story.call(rank, "MPI_Finalize", time, 101, at(9))
        found, = self.findings(story)
        self.check(found, kind="load-imbalance", subject="rank 1", seconds=0.03)


if __name__ == "__main__":
    unittest.main()
