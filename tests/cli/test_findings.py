"""Each finding appears when its problem is planted, and not otherwise."""

import unittest

from harness import EPEEC, LULESH, ProgramTest, needs_data
from machines import write_machine
from story import FUNCTION, PLATFORM, Rows, Story


def busy(*sockets, **channels):
    story = Story(2, 200)
    story.memory(*sockets, **channels)
    for rank in (0, 1):
        story.compute(rank, 0, 200)
    return story


class Findings(ProgramTest, Rows):
    def findings(self, story, *options):
        return self.table("findings", story.write(self.dir), *options)

    def kinds(self, story, *options):
        return [row["kind"] for row in self.findings(story, *options)]

    def told(self, *options):
        done = self.cli("show", "findings", self.dir, *options)
        return done.stdout + done.stderr

    def test_nothing_wrong_is_said(self):
        self.assertEqual(self.kinds(busy(20, 20), *PLATFORM), [])
        self.assertIn("Memory bandwidth is not the limit", self.told(*PLATFORM))
        self.assertIn("it takes a platform", self.told())

    def test_counters_that_always_read_zero_prove_nothing(self):
        self.assertEqual(self.kinds(busy(0, 0), *PLATFORM), [])
        self.assertIn("Memory could not be checked", self.told(*PLATFORM))

    def test_a_report_without_memory_counters_shows_the_ranks(self):
        self.cli("report", busy().write(self.dir), "-o", "report.html")
        self.assertIn("<h3>Timeline", (self.dir / "report.html").read_text())

    def test_saturation_starts_at_a_twentieth_and_names_the_code(self):
        def load(time):
            return 110 if 100 < time < 110 else 20

        story = busy(load, load)
        story.region(0, FUNCTION, 0, 90, ("cool", "a.c", 3))
        for rank in (0, 1):
            story.region(rank, FUNCTION, 95, 115, ("hot", "a.c", 44))
        [row] = self.findings(story, *PLATFORM)
        self.check(row, kind="bandwidth-saturation", subject="hot (a.c:44)", function="hot",
                   file="a.c", line=44, seconds=0.01)
        self.assertIn("saturated for 5% of the time, mostly in hot (a.c:44).", row["text"])
        self.assertTrue(row["meaning"] and row["advice"])
        self.assertEqual(self.kinds(story, *PLATFORM, "--to", "104ms"), [])

    def test_socket_imbalance(self):
        [row] = self.findings(busy(10, 21), *PLATFORM)
        self.check(row, kind="socket-imbalance", subject="node.Skt1")
        self.assertEqual(self.kinds(busy(10, 21)), ["socket-imbalance"])
        self.assertEqual(self.kinds(busy(11, 21), *PLATFORM), [])
        self.assertEqual(self.kinds(busy(1, 9), *PLATFORM), [])
        self.assertEqual(self.kinds(busy(0.1, 1)), [])

    def test_channel_imbalance(self):
        [row] = self.findings(busy(30, shares=(0.2, 0.6, 0.2)), *PLATFORM)
        self.check(row, kind="channel-imbalance", subject="node.Skt0.MC1")
        self.assertEqual(self.kinds(busy(30, shares=(0.3, 0.4, 0.3)), *PLATFORM), [])

    def test_channels_of_a_long_run(self):
        def kinds(load, *options):
            trace = write_machine(self.dir / "long.prv", [(load, [0])], channels=3, readings=1100)
            rows = self.table("findings", trace, "--platform=xeon-8480-ddr5", *options)
            return [row["kind"] for row in rows]

        def taking_turns(channel, step):
            return 26 if step * 3 // 11000 == channel else 7

        self.assertEqual(kinds(lambda channel, step: 26 if channel else 7), ["channel-imbalance"])
        self.assertEqual(kinds(taking_turns), [])
        self.assertEqual(kinds(taking_turns, "--to=3s"), ["channel-imbalance"])

    def test_balance_lists_the_uneven_first(self):
        rows = self.table("balance", busy(30, 20, shares=(0.25, 0.75)).write(self.dir))
        self.assertEqual([row["busiest"] for row in rows],
                         ["node.Skt0.MC1", "node.Skt1.MC1", "node.Skt0"])
        self.check(rows[2], quietest="node.Skt1", quietest_gb_s=20.0, balance_percent=250 / 3,
                   imbalance_percent=100 / 3)

    def test_the_bandwidth_of_a_node_is_named_so(self):
        trace = busy(30, 20).write(self.dir)
        self.assertIn("Node bandwidth", self.cli("show", "computations", trace).stdout)
        for table in ["sockets"], ["computations", "--placement", "block"]:
            self.assertNotIn("Node bandwidth", self.cli("show", *table, trace).stdout)

    def test_a_channel_that_reads_zero_is_probably_empty(self):
        self.assertEqual(self.kinds(busy(30, shares=(0.5, 0, 0.5)), *PLATFORM), [])
        self.assertIn("only zero or garbage are left out", self.told(*PLATFORM))

    def test_waiting_is_ranked_by_the_time_at_stake(self):
        story = Story(2, 100)
        for rank, sent, arrives in ((0, 0, 50), (1, 20, 100)):
            story.compute(rank, 0, sent)
            story.call(rank, ("MPI_Recv", "MPI_Send")[rank], sent, 20, ("step", "a.c", 5))
            story.compute(rank, 20, arrives)
            story.call(rank, "MPI_Barrier", arrives, 100, ("step", "a.c", 9))
        story.message(1, 20, 0, 20)
        imbalance, sender = self.findings(story)
        self.check(imbalance, kind="load-imbalance", subject="rank 1", seconds=0.025, line=8)
        self.assertIn("50.0 ms of waiting", imbalance["text"])
        self.check(sender, kind="late-sender", seconds=0.01, line=4)

    def test_a_late_launch_is_not_imbalance(self):
        story = Story(2, 100)
        for rank in (0, 1):
            story.compute(rank, 70 * rank, 71)
            story.call(rank, "MPI_Init", 71, 72)
            story.compute(rank, 72, 100)
        self.assertEqual(self.kinds(story), [])

    @needs_data
    def test_lulesh(self):
        for platform in (("--platform", EPEEC), PLATFORM, ()):
            for name, uneven in (("lulesh_7+1", True), ("lulesh_4+4", False)):
                kinds = {row["kind"]
                         for row in self.table("findings", LULESH / f"{name}.prv", *platform)}
                self.assertEqual("socket-imbalance" in kinds, uneven)
                self.assertFalse(kinds & {"bandwidth-saturation", "channel-imbalance"})
        verdict = self.cli("show", "findings", LULESH / "lulesh_4+4.prv", *PLATFORM).stdout
        self.assertIn("9% of the time is not spent computing", verdict)


if __name__ == "__main__":
    unittest.main()
