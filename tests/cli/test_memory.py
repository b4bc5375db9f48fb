"""What the readings reveal of sockets, channels and the platform; and curves without a knee."""

import csv
import json
import unittest

from harness import DATA, EPEEC, LULESH, ProgramTest, needs_data, result_rows
from machines import noisy, steady, write_machine

FAULTS = DATA / "faults"
ICX = "icx_unc_imc{}::UNC_M_CAS_COUNT:{}"
SKX = "skx_unc_imc{}::UNC_M_CAS_COUNT:{}"
HBM = "uncore_hbm_{}::CAS_COUNT_{}"
GARBAGE = 2**64 - 1000


class MachineTest(ProgramTest):
    def machine(self, *sockets, **options):
        return write_machine(self.dir / "t.prv", sockets, **options)

    def mapping(self, attributes="", lines=""):
        path = self.dir / "mapping.xml"
        path.write_text(f'<mapping version="1" {attributes}>{lines}</mapping>')
        return path

    def bandwidths(self, *args):
        return [(row["socket"], round(row["bandwidth_gb_s"]))
                for row in self.table("sockets", *args)]


class Sockets(MachineTest):
    def test_readings_alone_reveal_duplicates(self):
        for clusters in (2, 3, 4):
            for stagger in (False, True):
                with self.subTest(clusters=clusters, stagger=stagger):
                    cpus = range(0, 18 * clusters, 9)
                    trace = self.machine((noisy(8, 1), cpus[:clusters]),
                                         (noisy(8, 2), cpus[clusters:]), unit=ICX, stagger=stagger)
                    self.assertEqual(self.bandwidths(trace), [(0, 64), (1, 64)])

    def test_even_sockets_stay_two(self):
        for spread in (0.001, 0.05, 0.9):
            for stagger in (False, True):
                with self.subTest(spread=spread, stagger=stagger):
                    trace = self.machine((noisy(8, 1, spread), [0]), (noisy(8, 2, spread), [32]),
                                         unit=ICX, stagger=stagger)
                    self.assertEqual([socket for socket, _ in self.bandwidths(trace)], [0, 1])

    def test_cores_decide_under_a_steady_load(self):
        for cpus, sockets in (([0, 56], 2), ([0, 28], 1), ([0, 28, 56, 84], 2),
                              (range(0, 112, 14), 2)):
            with self.subTest(cpus=cpus):
                trace = self.machine((steady(8), cpus), readings=20)
                self.assertEqual(self.bandwidths(trace), [(i, 64) for i in range(sockets)])

    def test_user_is_asked_where_nothing_tells(self):
        trace = self.machine((steady(8), [0, 16, 32, 48]), unit=ICX, readings=20)
        self.assertIn("--node-sockets N", self.cli("show", "sockets", trace, status=1).stderr)
        self.cli("convert", trace, "--platform", "xeon-8480-ddr5", "--force", status=1)
        saved = self.dir / "saved.xml"
        self.assertIn("read alike", self.cli("info", trace, "--save-mapping", saved).stderr)
        self.cli("show", "sockets", trace, "--mapping", saved, status=1)
        for sockets in (1, 2, 4):
            answer = self.mapping(f'sockets="{sockets}"')
            self.assertEqual(self.bandwidths(trace, "--mapping", answer),
                             [(i, 64) for i in range(sockets)])
        self.assertIn("3 equal sockets", self.cli(
            "show", "sockets", trace, "--mapping", self.mapping('sockets="3"'), status=1).stderr)

    def test_stated_sockets_win_but_other_lines_of_a_mapping_do_not(self):
        trace = self.machine((noisy(8, 1), [0, 28]))
        stated = self.mapping(lines='<counter name="*:cpu=28" socket="1"/>')
        self.assertEqual(self.bandwidths(trace, "--mapping", stated), [(0, 64), (1, 64)])
        sized = self.mapping(lines='<counter name="*" bytes="32"/>')
        self.assertEqual(self.bandwidths(trace, "--mapping", sized), [(0, 32)])

    def test_written_traces_count_each_socket_once(self):
        trace = self.machine((noisy(8, 1), range(0, 56, 14)), (noisy(4, 2), range(56, 112, 14)))
        config = self.dir / "config.json"
        config.write_text('{"platform": "xeon-8480-ddr5"}')
        self.cli("convert", trace, "--platform", config, "-o", "a.prv")
        self.run_program("mess-prv", trace, "b.prv", config)
        for name in ("a.prv", "b.prv"):
            self.assertEqual(list(result_rows(self.dir / name)), [(1, 1, 1), (1, 2, 1)])

    @needs_data
    def test_reference_traces(self):
        self.assertEqual(self.bandwidths(FAULTS / "sub-numa" / "snc1.prv"), [(0, 96)])
        # CPUs 0 and 8 of this platform would be one socket, so only the readings keep them two.
        for name in ("lulesh_4+4", "lulesh_4+4.chop1", "lulesh_7+1"):
            trace = self.write_trace(name, (LULESH / f"{name}.prv").read_text(), header="", labels=(
                LULESH / f"{name}.pcf").read_text().replace("cpu=16", "cpu=8"))
            self.assertEqual(len(self.bandwidths(trace, "--platform", EPEEC)), 2)

    @needs_data
    def test_a_real_socket_read_twice(self):
        """A second reader of LULESH's first socket, which takes every other reading."""
        labels = (LULESH / "lulesh_4+4.pcf").read_text()
        types = {line.split()[2]: line.split()[1] for line in labels.splitlines() if "cpu=" in line}
        twins = {kind: types[name.replace("cpu=0", "cpu=16")]
                 for name, kind in types.items() if name.endswith("cpu=0")}
        records, held = [], {}
        for line in (LULESH / "lulesh_4+4.prv").read_text().splitlines():
            fields = line.split(":")
            events = dict(zip(fields[6::2], fields[7::2])) if fields[0] == "2" else {}
            if not set(events) & set(twins.values()):
                records.append(line)
            for kind in sorted(set(events) & set(twins)):
                if kind in held:
                    count = held.pop(kind) + int(events[kind])
                    records.append(":".join([*fields[:6], twins[kind], str(count)]))
                else:
                    held[kind] = int(events[kind])
        trace = self.write_trace("twice", "\n".join(records) + "\n", labels, header="")
        self.assertEqual(self.bandwidths(trace), [(0, 13)])


class LongTables(ProgramTest):
    def test_parts_join_into_one(self):
        for readings in 4097, 4200:
            trace = write_machine(self.dir / "t.prv", [(steady(1), [0])], channels=1,
                                  readings=readings)
            ends = [row["end_ns"] for row in self.table("intervals", trace)]
            self.assertEqual(ends, [10**7 * i for i in range(1, readings)])
            rows = csv.DictReader(self.cli("show", "intervals", trace, "--format=csv")
                                  .stdout.splitlines())
            self.assertEqual([int(row["end_ns"]) for row in rows], ends)


class Channels(MachineTest):
    def channels(self, trace, *options):
        return self.table("channels", trace, "--platform", "xeon-8480-ddr5", *options)

    def test_empty_channels_do_not_add_stress(self):
        full = self.channels(self.machine((steady(16), [0]), readings=5))
        trace = self.machine((steady(16), [0]), readings=5, channels=12,
                             spoil=lambda node, channel, count: count * (channel % 3 != 2))
        self.assertEqual([row["stress"] for row in self.channels(trace)],
                         [row["stress"] for row in full])
        wanted = self.mapping(lines='<counter name="*imc2::*" use="yes"/>')
        self.assertEqual(len(self.channels(trace, "--mapping", wanted)), 9)

    def test_garbage_channel_is_left_out_on_its_node_alone(self):
        trace = self.machine(
            (steady(8), [0]), readings=5, nodes=2,
            spoil=lambda node, channel, count: GARBAGE if (node, channel) == (1, 3) else count)
        self.assertEqual(self.bandwidths(trace), [(0, 64), (0, 56)])

    def test_hbm_counts_are_32_bytes(self):
        trace = self.machine((steady(10), [0]), unit=HBM, channels=32, size=32, readings=5)
        self.assertEqual(self.bandwidths(trace), [(0, 320)])

    @needs_data
    def test_reference_traces(self):
        self.assertEqual(self.bandwidths(FAULTS / "hbm-bytes" / "hbm.prv"), [(0, 400)])
        self.assertEqual(self.bandwidths(FAULTS / "garbage-channels" / "t.prv"), [(0, 32)])
        declared, real = ([row["stress"] for row in self.channels(
            FAULTS / "empty-channels" / name, "--force")] for name in ("icx.prv", "icx8.prv"))
        self.assertEqual(declared, real)


class Choice(MachineTest):
    def platform(self, *sockets, options=(), **layout):
        trace = self.machine(*sockets, readings=5, **layout)
        return [row["value"].split(",")[0] for row in self.table("facts", trace, *options)
                if row["key"] == "platform"]

    def test_cores_and_channels_single_one_out(self):
        for cpu, channels, names in ((12, 6, ["Xeon Gold 6146"]), (16, 6, ["Xeon Gold 5218"]),
                                     (24, 6, []), (16, 4, [])):
            self.assertEqual(self.platform((steady(1), [0]), (steady(4), [cpu]), unit=SKX,
                                           channels=channels), names)
        self.assertEqual(self.platform((steady(1), [0, 20]), (steady(4), [40, 60])),
                         ["Xeon Platinum 8460Y+"])
        self.assertEqual(self.platform((steady(1), [0]), (steady(4), [56])), [])

    def test_family_alone_picks_nothing(self):
        zen = {"unit": "amd_{1}::dram_channel_data_controller_{0}", "options": ("--write-share", 9)}
        self.assertEqual(self.platform((steady(1), [0]), **zen), [])
        self.assertEqual(self.platform((steady(1), [0]), (steady(4), [32]), **zen), [])
        self.assertEqual(self.platform((steady(1), [0]), (steady(4), [64]), **zen), ["EPYC 7742"])

    def test_bandwidth_needs_no_platform(self):
        trace = self.machine((steady(1), [0]), (steady(4), [56]), readings=5)
        self.assertEqual(self.bandwidths(trace), [(0, 8), (1, 32)])
        self.cli("plot", "timeline", trace, "-o", "timeline.svg")
        refusal = self.cli("convert", trace, status=1).stderr
        self.assertIn("xeon-8480-ddr5-highmem", refusal)
        self.assertNotIn("8460y", refusal)


class Knees(MachineTest):
    def test_end_of_the_hbm_curves_is_not_saturation(self):
        trace = self.machine((steady(20), [0]), unit=HBM, channels=32, size=32, readings=5)
        args = (trace, "--platform", "xeon-max-9480-hbm")
        converted = json.loads(self.cli("convert", *args, "-o", "out.prv", "--format=json").stdout)
        for row in self.table("sockets", *args) + converted:
            self.assertEqual((row["saturated_percent"], row["core_limit_percent"]), (0, 100))
        self.assertEqual({(row["saturated"], row["core_limit"])
                          for row in self.table("intervals", *args)}, {(0, 1)})
        self.assertEqual([row["kind"] for row in self.table("findings", *args)], ["core-limit"])
        for name in ("out.pcf", "out.stress.cfg"):
            self.assertIn("the most that the cores can draw", (self.dir / name).read_text())

    def states(self, platform):
        trace = self.machine((steady(120), [0]), readings=5)
        row, = self.table("sockets", trace, "--platform", platform, "--force")
        return row["saturated_percent"], row["core_limit_percent"]

    def test_every_other_built_in_platform_saturates(self):
        for platform in json.loads(self.cli("platforms", "--format", "json").stdout):
            expected = (0, 100) if platform["id"] == "xeon-max-9480-hbm" else (100, 0)
            self.assertEqual(self.states(platform["id"]), expected, platform["id"])

    @needs_data
    def test_measured_curves_are_judged_alike(self):
        for folder in (DATA / "mess-results").iterdir():
            expected = (0, 100) if folder.name == "xeon-max-9480-hbm" else (100, 0)
            self.assertEqual(self.states(folder), expected, folder.name)


if __name__ == "__main__":
    unittest.main()
