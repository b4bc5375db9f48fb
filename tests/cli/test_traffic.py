"""Who causes the traffic: inferred sockets, reads by misses, what load costs, and the verdict."""

import random
import unittest

from harness import DATA, LULESH, ProgramTest, needs_data
from story import PERIOD, PLATFORM, Rows, Story, ns

EPOCH = DATA / "traces" / "epoch" / "epoch_4proc.prv.gz"
LINE_A, LINE_B = ("step", "main.c", 20), ("step", "main.c", 30)


def reading(rates, layout=None, sockets=2, remote=0.0):
    """Rank r reads rates[r][i] GB/s in period i, from its socket but for the share `remote`."""
    periods = len(rates[0])
    story = Story(len(rates), periods * PERIOD)
    for rank, own in enumerate(rates):
        story.compute(rank, 0, story.end)
        story.counts(rank, 0, 0, 0)
        for i, rate in enumerate(own, 1):
            story.counts(rank, i * PERIOD, 20_000_000, 25_000_000, round(rate * ns(PERIOD) / 64))

    def socket(number):
        return lambda time: sum(
            own[int(time // PERIOD)] * (1 - remote if at == number else remote / (sockets - 1))
            for own, at in zip(rates, layout))
    if layout:
        story.memory(*map(socket, range(sockets)))
    return story


def varied(ranks, periods=40):
    dice = random.Random(ranks)
    return [[dice.uniform(0.1, 3) for _ in range(periods)] for _ in range(ranks)]


class TrafficTest(ProgramTest, Rows):
    def sockets(self, *args):
        return [row["socket"] for row in self.table("ranks", *args)]

    def verdict(self, *args):
        return self.cli("show", "findings", *args).stdout.splitlines()[0]


class Inference(TrafficTest):
    def test_layouts(self):
        for layout, sockets in (([0, 0, 1, 1], 2), ([0, 1, 0, 1, 0, 1], 2), ([1, 1, 1, 1], 2),
                                ([1, 0, 0, 1, 1, 1, 0, 1], 2), ([3, 0, 2, 2, 1, 0], 4), ([1], 2)):
            for remote in (0, 0.08):
                story = reading(varied(len(layout)), layout, sockets, remote)
                self.assertEqual(self.sockets(story.write(self.dir)), layout, remote)

    def test_each_node_on_its_own(self):
        layouts = ([1, 0, 0], [0, 0, 1], [0, 1, 0])
        rates = (varied(3), [[1] * 40] * 3, varied(6)[3:])
        records = []
        for node, layout in enumerate(layouts):
            story = reading(rates[node], layout)
            for time, text in story.records:
                fields = text.split(":")
                fields[3] = str(3 * (int(fields[3]) - 1) + node + 1)  # ranks go round the nodes
                records.append((time, ":".join(fields)))
        trace = story.write(self.dir)
        nodes = "1:1,1:2,1:3"
        trace.write_text(f"#Paraver (01/01/2024 at 12:00):{ns(story.end) + 1}_ns:3(1,1,1):2:"
                         f"9({nodes},{nodes},{nodes}),3({nodes}),0\n"
                         + "".join(f"{text}\n" for _, text in sorted(records)))
        trace.with_suffix(".row").write_text("LEVEL NODE SIZE 3\na\nb\nc\n")
        found = self.sockets(trace)
        self.assertEqual([found[node::3] for node in range(3)],
                         [layouts[0], [None] * 3, layouts[2]])

    def test_it_is_marked_and_gives_way(self):
        trace = reading(varied(4), [1, 0, 0, 0]).write(self.dir)
        self.check(self.table("ranks", trace)[0], socket=1, socket_inferred=1)
        self.assertIn("inferred", self.cli("show", "computations", trace).stderr)
        self.check(self.table("ranks", trace, "--placement", "block")[0], socket=0,
                   socket_inferred=0)
        self.assertEqual(self.sockets(trace, "--placement", "node"), [None] * 4)

    def test_unknown_without_a_margin(self):
        alike = [varied(1)[0]] * 4
        equal_sums = [[rate] * 40 for rate in (1, 2, 4, 3)]
        for rates in (alike, equal_sums, varied(4, periods=2)):
            self.assertEqual(self.sockets(reading(rates, [0, 0, 1, 1]).write(self.dir)), [None] * 4)

    def test_unknown_if_the_reads_are_not_theirs(self):
        story = reading(varied(2))
        story.memory(40, 40)
        self.assertEqual(self.sockets(story.write(self.dir)), [None] * 2)

    def test_runs_are_compared_alike(self):
        for name, rates in (("a", varied(4)), ("b", [[1] * 40] * 4)):
            (self.dir / name).mkdir()
            reading(rates, [0, 0, 1, 1]).write(self.dir / name)
        done = self.cli("compare", "a", "b", "--table", "computations")
        self.assertIn("Only A has a placement", done.stderr)
        self.assertNotIn("inferred", done.stderr)


class OwnReads(TrafficTest):
    def setUp(self):
        super().setUp()
        self.trace = reading([[1] * 50 + [5] * 50, [2] * 100]).write(self.dir)

    def test_ranks_and_code(self):
        self.check(self.table("ranks", self.trace)[0], own_read_gb=3.0, instructions=2e9, ipc=0.8,
                   frequency_ghz=2.5)
        self.check(self.table("computations", self.trace)[0], own_read_gb=5.0)

    def test_nodes_follow_the_selection(self):
        self.check(self.table("own-reads", self.trace)[0], own_read_gb=5.0, own_read_gb_s=5.0,
                   own_peak_gb_s=7.0)
        self.check(self.table("own-reads", self.trace, "--to", "0.25s")[0], own_read_gb=0.75,
                   own_peak_gb_s=3.0)

    def test_it_is_a_lower_bound(self):
        self.assertIn("Memory could not be checked without its counters, but cache misses show "
                      "that node read at least 5.00 GB/s, and 7.00 GB/s at its peak.",
                      self.verdict(self.trace))


class Cost(TrafficTest):
    def test_the_stake_is_what_unloaded_latency_gains(self):
        trace = reading([[27] * 20] * 4, [0] * 4).write(self.dir)
        cost, = self.table("memory-cost", trace, *PLATFORM)
        self.check(cost, socket=0, ranks=4)
        self.assertTrue(0 < cost["seconds_low"] <= cost["seconds"] <= cost["seconds_high"] < 0.2)
        found = self.by("kind", self.table("findings", trace, *PLATFORM))
        for kind in ("bandwidth-saturation", "socket-imbalance"):
            self.check(found[kind], seconds=cost["seconds"])
            self.assertIn("At unloaded latency", found[kind]["text"])
        half, = self.table("memory-cost", trace, *PLATFORM, "--to", "100ms")
        self.check(half, seconds=cost["seconds"] / 2)

    def test_light_load_costs_next_to_nothing(self):
        trace = reading([[0.1] * 20] * 4, [0] * 4).write(self.dir)
        self.assertLess(self.table("memory-cost", trace, *PLATFORM)[0]["time_percent"], 0.1)

    def test_without_core_counters_it_is_the_saturated_time(self):
        story = Story(1, 200)
        story.compute(0, 0, 200)
        story.memory(110, 110)
        self.check(self.table("findings", story.write(self.dir), *PLATFORM)[0], seconds=0.2)

    def test_the_cores_limit_names_its_code(self):
        story = Story(1, 200)
        story.memory(lambda time: 1280 if 40 < time < 100 else 10, shares=[1 / 32] * 32)
        for kind, name in story.counters.items():
            story.counters[kind] = name.replace("skx_unc_imc", "uncore_hbm_").replace(
                "UNC_M_CAS_COUNT:", "CAS_COUNT_")
        for begin, end, place in ((0, 39, LINE_A), (40, 100, LINE_B), (101, 199, LINE_B)):
            story.compute(0, begin, end)
            story.call(0, "MPI_Send", end, end + 1, place)
        found = self.table("findings", story.write(self.dir), "--platform", "xeon-max-9480-hbm")
        self.assertIn("lines 20 and 30 of step", self.by("kind", found)["core-limit"]["subject"])


class Answer(TrafficTest):
    def test_headroom_is_that_of_the_sockets_table(self):
        trace = reading(varied(5), [1, 1, 0, 1, 1]).write(self.dir)
        left = self.table("sockets", trace, *PLATFORM)[1]["headroom_percent"]
        self.assertIn(f"Memory bandwidth is not the limit: the busiest socket, node.Skt1, has "
                      f"{left:.0f}% headroom left. The inferred placement is uneven: 4 ranks "
                      f"share node.Skt1, against 1", self.verdict(trace, *PLATFORM))
        self.assertNotIn("placement is uneven",
                         self.verdict(trace, *PLATFORM, "--placement", "block"))

    def test_saturated(self):
        trace = reading([[27] * 20] * 4, [1] * 4).write(self.dir)
        self.assertIn("Memory bandwidth is a limit on node.Skt1", self.verdict(trace, *PLATFORM))


@needs_data
class RealTraces(TrafficTest):
    def test_seven_and_one(self):
        rows = self.table("ranks", LULESH / "lulesh_7+1.prv")
        self.assertEqual([row["socket"] for row in rows], [0] * 7 + [1])
        self.assertLess(rows[7]["stress"], rows[0]["stress"] / 2)
        self.assertEqual([(round(rows[i]["frequency_ghz"], 2), round(rows[i]["ipc"], 2))
                          for i in (0, 7)], [(3.06, 2.42), (3.52, 2.61)])
        # The trace's misses, less each rank's first reading, which began before the cut.
        self.assertAlmostEqual(sum(row["own_read_gb"] for row in rows), 8.681, delta=0.005)
        self.assertRegex(self.verdict(LULESH / "lulesh_7+1.prv"),
                         "7 ranks share epeec04.Skt0.* 60% is more work and 40% a slower pace")

    def test_four_and_four_is_never_wrong(self):
        for name in ("lulesh_4+4.prv", "lulesh_4+4.chop1.prv"):
            self.assertIn(self.sockets(LULESH / name), ([None] * 8, [0] * 4 + [1] * 4))

    def test_epoch_has_a_lower_bound(self):
        total = sum(row["own_read_gb"] for row in self.table("ranks", EPOCH))
        self.check(self.table("own-reads", EPOCH)[0], own_read_gb=total)
        self.assertIn("read at least", self.verdict(EPOCH))


if __name__ == "__main__":
    unittest.main()
