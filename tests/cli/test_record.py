"""`record` and `doctor` through the real system calls, and opening what `record` wrote.

No memory controller is needed. HEADROOM_PMU_DIR describes units whose events are Linux's software
events: the CPU clock counts nanoseconds, so at 64 bytes a count it reads 64 GB/s.
"""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import BIN, ProgramTest

PARANOIA = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
# CAP_SYS_ADMIN or CAP_PERFMON
PRIVILEGED = int(Path("/proc/self/status").read_text().split("CapEff:")[1].split()[0], 16) & (
    1 << 21 | 1 << 38)
needs_counters = unittest.skipUnless(PRIVILEGED or PARANOIA <= 0, "perf_event_paranoid is above 0")
needs_perf = unittest.skipUnless(
    all(map(shutil.which, ["perf", "cc", "addr2line"])) and (PRIVILEGED or PARANOIA <= 2),
    "perf, a compiler or binutils is absent")

# It works until it has used CPU time, not until a deadline, so a busy machine changes nothing.
PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
char table[8 << 20];
char *make(size_t size) { return malloc(size); }
void spin(void) { for (volatile int i = 0; i < 5000000; i++); }
int main(int argc, char **argv) {
    char *first = make(16 << 20);
    char *second = calloc(4, 1 << 20);
    memset(first, 1, 16 << 20), memset(second, 1, 4 << 20), memset(table, 1, sizeof table);
    free(first);
    memset(make(2 << 20), 1, 2 << 20);
    for (clock_t from = clock(); clock() - from < CLOCKS_PER_SEC / 4;) spin();
    if (argc > 1) puts("done"), fflush(stdout), pause();
}
"""

# Counts its signals until its input ends.
COUNTER = """import signal, sys
got = []
for number in signal.SIGINT, signal.SIGUSR1, signal.SIGUSR2:
    signal.signal(number, lambda number, frame: got.append(number) or print(number, flush=True))
print("ready", flush=True)
sys.stdin.read()
"""


class RecordTest(ProgramTest):
    def setUp(self):
        super().setUp()
        launchers = ("OMPI_", "PMI", "PALS_", "SLURM_")
        self.env = {k: v for k, v in self.env.items() if not k.startswith(launchers)}
        self.env["HEADROOM_PMU_DIR"] = str(self.dir / "pmu")

    def unit(self, name, events=None, formats=None, cpus="0"):
        """By default a Xeon's controller that reads 64 GB/s, and whose writes count nothing."""
        if events is None:
            events = {"cas_count_read": "event=0", "cas_count_write": "event=9"}
        files = {"type": "1", "cpumask": cpus, "format/event": "config:0-7"}
        files.update({f"events/{event}": terms for event, terms in events.items()})
        files.update({f"format/{term}": bits for term, bits in (formats or {}).items()})
        for file, text in files.items():
            path = self.dir / "pmu" / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")

    def record(self, *program, flags=("--frequency=0",), folder="run", **options):
        return self.cli("record", "-o", folder, *flags, "--", *program, **options)

    def start(self, *program, flags=("--frequency=0",), **env):
        process = subprocess.Popen(
            [BIN / "headroom-cli", "record", "-o", "run", *flags, "--", *program], cwd=self.dir,
            env={**self.env, **env}, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, text=True, start_new_session=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_for(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def lines(self, rank=0, start=tuple("0123456789")):
        path = self.dir / "run" / f"rank-{rank}.hrec"
        text = path.read_text() if path.exists() else ""
        return [line for line in text.splitlines() if line.startswith(start)]

    def compile(self, *flags):
        (self.dir / "program.c").write_text(PROGRAM)
        subprocess.run(["cc", *flags, "-o", "program", "program.c"], cwd=self.dir, check=True)


class PassingThrough(RecordTest):
    def test_input_output_arguments_and_status(self):
        done = self.record("sh", "-c", 'cat; echo "$@"; echo err >&2; exit 7', "sh", "-o", "--",
                           "--help", input="in\n", status=7)
        self.assertEqual(done.stdout, "in\n-o -- --help\n")
        self.assertIn("err\n", done.stderr)

    def test_environment_files_and_signal_masks_are_the_programs_own(self):
        script = "env; ls /proc/self/fd; grep '^Sig[BI]' /proc/self/status"
        alone = subprocess.run(["sh", "-c", script], cwd=self.dir, env=self.env, text=True,
                               capture_output=True)
        self.assertEqual(self.record("sh", "-c", script).stdout, alone.stdout)

    def test_an_empty_recording_is_not_blamed_on_another_tracer(self):
        self.record("true")
        self.assertIn("no samples of the code", self.cli("show", "findings", "run").stdout)

    def test_death_by_a_signal(self):
        self.record("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
        self.assertTrue(self.lines(start="end"))

    def test_each_signal_arrives_once(self):
        process = self.start(sys.executable, "-c", COUNTER)
        self.assertEqual(process.stdout.readline(), "ready\n")
        for send, number in (os.killpg, signal.SIGINT), (os.kill, signal.SIGUSR1):
            send(process.pid, number)
            self.assertEqual(process.stdout.readline(), f"{number.value}\n")
        self.assertEqual(process.communicate()[0], "")
        self.assertEqual(process.returncode, 0)

    def test_closed_output_shows_while_the_program_runs(self):
        process = self.start("sh", "-c", "exec >&-; read line")
        self.assertEqual(process.stdout.read(), "")
        self.assertIsNone(process.poll())

    def test_a_killed_recorder_leaves_the_program_running(self):
        process = self.start("sh", "-c", "echo $$; read line; exit 3")
        program = process.stdout.readline().strip()
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        children.remove(program)
        os.kill(int(children[0]), signal.SIGKILL)
        process.communicate("\n")
        self.assertEqual(process.returncode, 3)

    def test_a_folder_that_cannot_be_written(self):
        (self.dir / "file").touch()
        done = self.record("sh", "-c", "echo ran; exit 4", folder="file/run", status=4)
        self.assertEqual(done.stdout, "ran\n")
        self.assertIn("file/run: Not a directory", done.stderr)

    def test_no_room_for_the_recording(self):
        done = self.record("echo", "ran",
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
        self.assertEqual(done.stdout, "ran\n")
        self.assertIn("File too large", done.stderr)
        self.assertIn("empty recording", self.cli("info", "run", status=1).stderr)

    def test_wrong_commands(self):
        self.assertIn("no-such-program", self.record("no-such-program", status=127).stderr)
        self.cli("record", "-o", "run", "true", status=2)
        self.cli("record", "-o", "run", "--", status=2)
        self.cli("record", "--", "true", status=2)
        self.assertFalse((self.dir / "run").exists())

    def test_an_earlier_run_is_kept(self):
        self.record("true")
        before = self.snapshot("run")
        self.assertIn("run-2", self.record("true").stderr)
        self.env.update(SLURM_PROCID="1", SLURM_JOB_ID="7")
        self.record("true")
        self.assertEqual(self.snapshot("run"), before)
        self.assertTrue((self.dir / "run-3" / "rank-1.hrec").exists())
        (self.dir / "run" / "rank-0.hrec").unlink()
        self.record("true")
        self.assertTrue((self.dir / "run" / "rank-1.hrec").exists())

    def test_without_counters_the_recording_says_why(self):
        said = self.record("true").stderr
        reason = self.lines(start="no-counters ")[0].split(" ", 1)[1]
        self.assertIn(reason, said)
        self.assertIn(reason, self.cli("show", "sockets", "run", status=1).stderr)


@needs_counters
class Counters(RecordTest):
    def test_bandwidth(self):
        self.unit("uncore_imc_0")
        self.unit("uncore_imc_1")
        self.unit("uncore_imc_free_running_0", {"data_read": "event=0", "data_write": "event=0"})
        self.record("sleep", "0.3")
        (socket,) = self.table("sockets", "run")
        self.assertAlmostEqual(socket["bandwidth_gb_s"], 128, delta=3)

    def test_every_event_of_a_channel_counts(self):
        cpu = str(min(os.sched_getaffinity(0)))
        self.unit("uncore_imc_0", {"cas_count_read": "event=0", "cas_count_write": "event=2"},
                  cpus=cpu)
        self.record("taskset", "-c", cpu, sys.executable, "-c", "b'x' * (1 << 24)")
        self.assertGreater(sum(int(line.split()[2]) for line in self.lines()), 100)  # page faults

    def test_each_family(self):
        """The events' names are those of Linux's drivers."""
        def named(*names):
            return dict.fromkeys(names, "event=0")

        families = {
            "uncore_imc_0": (named(*(f"cas_count_{way}_sch{n}" for way in ("read", "write")
                                     for n in (0, 1))), "0 read 64 gnr", 4),
            "uncore_imc": (named("data_reads", "data_writes"), "all read 64 intel_client", 2),
            "uncore_imc_free_running_0": (named("data_read", "data_write"), "0 write 64 intel", 2),
            "nvidia_scf_pmu_0": (named("cmem_rd_data", "cmem_wr_total_bytes"), "all write 1 gr", 2),
            "arm_cmn_0": (named("hnf_mc_reqs"), "all both 64", 1),
            "hisi_sccl1_ddrc0": (named("flux_rd", "flux_wr"), "0 read 32 hisi_sccl", 2),
        }
        for name, (events, expected, count) in families.items():
            with self.subTest(name):
                self.unit(name, events)
                self.record("true")
                counters = self.lines(start="counter ")
                self.assertEqual(len(counters), count)
                self.assertIn(f"counter 0 DDR {expected}", "\n".join(counters))
                self.assertEqual(len(self.table("counters", "run", "--write-share=20")), count)
            shutil.rmtree(self.dir / "pmu")
            shutil.rmtree(self.dir / "run")

    def test_one_process_reads_and_another_takes_over(self):
        self.unit("uncore_imc_0")
        ranks = []
        for rank in range(2):
            ranks.append(self.start("sh", "-c", "echo; cat", PMI_RANK=str(rank), PMI_SIZE="2"))
            ranks[-1].stdout.readline()
        self.wait_for(lambda: len(self.lines(0)) > 10)
        self.assertEqual(self.lines(1), [])
        ranks[0].communicate()
        self.wait_for(lambda: len(self.lines(1)) > 10)
        ranks[1].communicate()
        (socket,) = self.table("sockets", "run")
        self.assertAlmostEqual(socket["bandwidth_gb_s"], 64, delta=2)
        self.assertRegex(self.cli("info", "run").stdout, r"Ranks +2\n")

    def test_doctor_notices_counters_that_ignore_a_stream(self):
        self.unit("uncore_imc_0")
        rows = json.loads(self.cli("doctor", "--format=json").stdout)
        works = {row["key"]: row["works"] for row in rows}
        self.assertEqual((works["counters"], works["stream"]), ("yes", "no"))


class Doctor(RecordTest):
    def test_says_what_to_ask_for(self):
        self.env["PATH"] = str(self.dir)
        rows = json.loads(self.cli("doctor", "--format=json").stdout)
        details = {row["key"]: row["detail"] for row in rows if row["works"] == "no"}
        self.assertRegex(details["counters"], "bare-metal|load the driver")
        self.assertIn("linux-perf", details["code"])
        self.assertIn("binutils", details["lines"])

    @unittest.skipUnless(PARANOIA > 0 and shutil.which("setpriv"), "everyone may read counters")
    def test_without_privilege(self):
        self.unit("uncore_imc_0")
        drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if PRIVILEGED else []
        done = subprocess.run([*drop, BIN / "headroom-cli", "doctor", "--format=csv"],
                              env=self.env, capture_output=True, text=True, check=True)
        self.assertIn(f"perf_event_paranoid is {PARANOIA}", done.stdout)


@needs_perf
class Samples(RecordTest):
    def test_lines_and_objects_outlast_the_program(self):
        self.compile("-g")
        self.env["SECRET"] = "not-for-others"
        self.record("env", "OTHER=not-for-others", "./program", flags=["--addresses"])
        objects = {row["name"]: row for row in self.table("objects", "run")}
        self.assertEqual(objects["table"]["size_bytes"], 8 << 20)
        (self.dir / "program").unlink()

        top = self.table("lines", "run")[0]
        self.assertEqual((top["name"], top["location"]), ("spin", "program.c:8"))
        sizes = {row["name"]: row["size_bytes"] for row in self.table("objects", "run")}
        self.assertEqual(sizes["program.c:7 > program.c:10"], 16 << 20)
        self.assertEqual(sizes["program.c:11"], 4 << 20)
        self.assertEqual(sizes["program.c:7 > program.c:14"], 2 << 20)
        for path in (self.dir / "run").iterdir():
            text = subprocess.run(["zcat", "-f", path], capture_output=True).stdout
            self.assertNotIn(b"not-for-others", text)

    def test_functions_are_named_where_addr2line_gives_up(self):
        self.compile("-g")
        self.write_program(
            "addr2line", f"#!/bin/sh\ngrep SigIgn /proc/$PPID/status >'{self.dir}/signals'\n")
        self.env["PATH"] = f"{self.dir}:{self.env['PATH']}"
        self.record("./program", flags=[])
        self.assertIn("spin", [row["name"] for row in self.table("lines", "run")])
        ignored = int((self.dir / "signals").read_text().split()[1], 16)
        self.assertTrue(ignored >> (signal.SIGPIPE - 1) & 1)

    def test_a_stripped_program(self):
        self.compile("-s")
        self.record("./program", flags=["--addresses"])
        self.assertEqual(self.table("lines", "run")[0]["name"], "[program]")
        verdict = self.cli("show", "findings", "run")
        self.assertNotIn("another tracer", verdict.stdout)
        if "page faults" in verdict.stderr:
            self.assertIn("The sampled lines of code show", verdict.stdout)
        self.assertRegex(self.table("objects", "run")[0]["name"], r"^program\+0x\w+ > program")

    def test_a_killed_job_opens(self):
        self.compile("-g")
        self.unit("uncore_imc_0")
        process = self.start("./program", "stay", flags=["--addresses"])
        process.stdout.readline()
        self.wait_for(lambda: "spin" in subprocess.run(
            [BIN / "headroom-cli", "show", "lines", "run"], cwd=self.dir, env=self.env,
            capture_output=True, text=True).stdout)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        done = self.cli("show", "lines", "run")
        self.assertIn("program.c:8", done.stdout)
        self.assertIn("the job was killed", done.stderr)
        self.assertIn("program.c:7 > program.c:10", self.cli("show", "objects", "run").stdout)


def part(node, rank, start, date, readings, end=True):
    """A part of two sockets. Its readings are 1 ms apart: each socket's lines read."""
    text = (f"headroom-recording 1\nnode {node}\nrank {rank}\nperiod 1000000\n"
            f"start {start} {date}\nprocessor Made up\ncores 2\nsocket 0-1\nsocket 2-3\n")
    for socket in 0, 1:
        text += f"counter {socket} DDR 0 read 64 skx u/r/\n"
        text += f"counter {socket} DDR 0 write 64 skx u/w/\n"
    for i, (first, second) in enumerate([(0, 0), *readings]):
        text += f"{start + i * 1000000} {first} 0 {second} 0\n"
    return text + (f"end {start + len(readings) * 1000000}\n" if end else "")


GB_S = 15625  # lines a millisecond
START = 5000000000
DATE = 1800000000 * 10**9


class Opening(RecordTest):
    def write(self, *parts):
        (self.dir / "run").mkdir(exist_ok=True)
        for rank, text in enumerate(parts):
            (self.dir / "run" / f"rank-{rank}.hrec").write_text(text, newline="")

    def bandwidths(self, *args):
        return [round(row["bandwidth_gb_s"], 3) for row in self.table("sockets", *args)]

    def test_nodes_meet_by_the_time_of_day(self):
        ramp = [(GB_S * n, GB_S) for n in (2, 4, 6, 8)]
        self.write(part("a", 0, START, DATE, ramp), part("b", 1, 77, DATE + 1000000, ramp))
        self.assertEqual(self.bandwidths("run"), [5, 1, 5, 1])
        self.assertEqual(self.bandwidths("run", "--from=2ms", "--to=3ms"), [6, 1, 4, 1])
        self.assertEqual(self.bandwidths("run/rank-1.hrec"), [5, 1, 5, 1])
        self.cli("convert", "run", "-o", "out.prv", "--platform=xeon-5218-ddr4")

    def test_code_has_its_own_sockets_traffic(self):
        self.write(part("a", 0, START, DATE, [(GB_S * 10, GB_S * 30)] * 4))
        (self.dir / "run" / "rank-0.code.txt.gz").write_text(
            "7/7 [000] 5.001500000: 1000 left (/p)\n  /p.c:1\n"
            "7/8 [003] 5.001500000: 2000 operator|(int, int) (/p)\n  /p.c:2\n")
        found = {row["name"]: (row["bandwidth_gb_s"], row["seconds"])
                 for row in self.table("lines", "run")}
        self.assertEqual(found, {"left": (10, 0.001), "operator|(int, int)": (30, 0.001)})
        self.assertEqual({row["name"] for row in self.table("functions", "run")}, set(found))

    def test_damage(self):
        whole = part("a", 0, START, DATE, [(GB_S, GB_S)] * 6, end=False)
        for text in (whole[:-4], whole.replace("\n", "\r\n"), whole.replace("\n", "\r"),
                     whole.replace("socket 0-1", "cpus " + "0-65535," * 10**5 + "\nsocket 0-65535"),
                     whole.replace("5003000000 15625", "5003000000 x"),
                     whole.replace("5003000000 15625", "5003000000 -"),
                     whole.replace("5003000000 15625 0 15625 0", "stray")):
            self.write(text)
            self.assertEqual(self.bandwidths("run"), [1, 1])
        for text, cause in ((whole.replace("recording 1", "recording 2"), "newer Headroom"),
                            (whole.replace("read 64", "read x"), "line 10"), ("?\n", "line 1"),
                            (whole.replace("socket 2-3\n", "socket 2-3\n" * 1024), "1024 sockets"),
                            (whole.replace("Made up", "x" * 2**22), "limit of")):
            self.write(text)
            self.assertIn(cause, self.cli("info", "run", status=1).stderr)

    def trace(self, clock):
        return self.write_trace(
            "traced", f"1:1:1:1:1:0:3000000:1\n2:1:1:1:1:500000:40000001:1:40000050:{clock}\n",
            "EVENT_TYPE\n0 40000050 RAW clock() value from system\n",
            "#Paraver (01/01/2027 at 00:00):3000000_ns:1(2):1:1(1:1),0\n")

    def test_joining_a_trace(self):
        ramp = [(GB_S * n, GB_S) for n in (2, 4, 6, 8, 10, 12)]
        self.write(part("other", 0, START, DATE, ramp[::-1]), part("n1.site", 1, START, DATE, ramp))
        trace = self.trace(START + 2000000)  # so it starts 1.5 ms into the recording
        self.assertEqual(self.bandwidths(trace, "--counters=run"), [7, 1])
        self.assertEqual(self.bandwidths(trace, "--counters=run", "--to=500us"), [4, 1])
        self.cli("convert", trace, "--counters=run", "--platform=xeon-5218-ddr4", "--keep-original",
                 "-o", "both.prv")
        both = (self.dir / "both.prv").read_text()
        self.assertIn(":40000050:", both)
        self.assertIn(":94000002:", both)

    def test_joining_is_refused(self):
        self.write(part("n1", 0, START, DATE, [(GB_S, GB_S)] * 4))
        for clock, cause in (START * 2, "not of one run"), (0, "40000050"):
            done = self.cli("show", "sockets", self.trace(clock), "--counters=run", status=1)
            self.assertIn(cause, done.stderr)
        done = self.cli("info", self.write_trace("own", ""), "--counters=run", status=2)
        self.assertIn("of its own", done.stderr)
        self.cli("info", "run", "--counters=run", status=2)


if __name__ == "__main__":
    unittest.main()
