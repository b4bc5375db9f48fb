"""The sample command, and memory objects on the command line."""

import shutil
import subprocess
import unittest

from harness import DATA, ProgramTest, needs_data

PROGRAM = """
#include <pthread.h>
volatile char table[1 << 16] __attribute__((aligned(4096))) = {1};
void *fill(void *start)
{
    for (long i = 0; i < 4; i++)
        table[(long)start + 4096 * i] = 1;
    return 0;
}
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, 0, fill, (void *)32768);
    fill((void *)4096);
    return pthread_join(thread, 0);
}
"""


class SampleTest(ProgramTest):
    def test_demo(self):
        self.assertIn("synthetic", self.cli("sample", "my demo").stderr)
        kinds = {row["kind"] for row in self.table("findings", "my demo")}
        self.assertLessEqual({"bandwidth-saturation", "bandwidth-contention", "remote-memory",
                              "false-sharing", "true-sharing", "load-imbalance"}, kinds)
        top = self.table("objects", "my demo")[0]
        self.assertLessEqual({"name", "loads", "stores", "mean_latency_cycles"}, set(top))
        source = (self.dir / "my demo" / top["allocation_file"]).read_text().splitlines()
        self.assertIn("strain = malloc", source[top["allocation_line"] - 1])

    def test_size_gives_a_plain_trace(self):
        self.cli("sample", "s", "--size", "3MB", "--nodes", "2", "--ranks", "4", "--seed", "7")
        self.assertAlmostEqual((self.dir / "s/synthetic.prv").stat().st_size, 3e6, delta=2e5)
        self.assertEqual(len(self.table("sockets", "s")), 4)
        self.assertIn("pebs-sampling", self.cli("show", "objects", "s", status=1).stderr)

    def test_wrong_options(self):
        for wrong in (["--size", "big"], ["--nodes", "0"], ["--ranks", "1.5"],
                      ["--size", "1MB", "--steps", "2"]):
            self.cli("sample", "s", *wrong, status=2)
        self.assertFalse((self.dir / "s").exists())
        self.cli("sample", "s")
        self.cli("show", "accesses", "s", "--group-by", "colour", status=2)
        self.cli("show", "fast-memory", "s", "--fast-memory", "much", status=2)
        self.cli("plot", "addresses", "s", "--object", "cells", "-o", "a.svg", status=2)

    def test_perf_text_takes_a_platform(self):
        lines = (f"7/7 1.{i:03}: {4096 * i + 64:x} grid 1a68101042 |OP LOAD|LCK No 600 401136 f\n"
                 for i in range(20))
        (self.dir / "samples.txt").write_text("".join(lines))
        self.assertEqual(self.table("findings", "samples.txt"), [])
        finding, = self.table("findings", "samples.txt", "--platform", "xeon-5218-ddr4")
        self.assertEqual([finding["kind"], finding["subject"]],
                         ["bandwidth-contention", "grid in f"])

    @needs_data
    def test_real_traces_say_what_they_lack(self):
        for trace in DATA.glob("**/lulesh_7+1.prv"):
            done = self.cli("show", "memory-bound", trace, status=1)
            self.assertIn("STALLS_L3_MISS", done.stderr)


@unittest.skipUnless(shutil.which("perf") and shutil.which("cc"), "perf is absent")
class RealPerfTest(ProgramTest):
    """Page faults carry data addresses, and need no hardware counters."""

    def tool(self, *args, **options):
        return subprocess.run(args, cwd=self.dir, env=self.env, capture_output=True, text=True,
                              **options)

    def check(self, record, script):
        (self.dir / "fill.c").write_text(PROGRAM)
        self.tool("cc", "-g", "-pthread", "fill.c", "-o", "my program", check=True)
        if self.tool("perf", "record", "-e", "page-faults:u", "-c1", "-d", "-W", *record,
                     "-o", "perf.data", "./my program").returncode != 0:
            self.skipTest("perf may not record here")
        text = self.tool("perf", "script", "-i", "perf.data", *script, check=True).stdout
        (self.dir / "samples.txt").write_text(text)

        done = self.cli("show", "objects", "samples.txt")
        self.assertNotIn("skipped", done.stderr)
        rows = self.table("accesses", "samples.txt", "--group-by", "object,thread")
        self.assertEqual(sum(row["samples"] for row in rows if row["group"] == "object"),
                         text.count("|OP "))
        table, *threads = [row for row in rows if row["object"] == "table"]
        self.assertEqual([table["function"], table["samples"], len(threads)], ["fill", 8, 2])
        return table

    def test_documented_fields(self):
        fields = "pid,tid,time,event,addr,data_src,weight,ip,sym,dso,srcline"
        for record in ([], ["-g"]):
            table = self.check(record, ["--ns", "--full-source-path", "-F", fields])
            self.assertEqual([table["file"], table["line"]], [str(self.dir / "fill.c"), 7])

    def test_default_fields(self):
        self.check(["--sample-cpu"], ["--header", "--show-mmap-events", "-F",
                                      "+addr,+data_src,+weight"])


if __name__ == "__main__":
    unittest.main()
