"""The sample command, and memory objects on the command line."""

import collections
import os
import re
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

LIBRARY = """
static char own[1 << 14] __attribute__((aligned(4096))) = {1};
char library_zeros[1 << 16];
char *in_library(int which) { return which ? library_zeros : own; }
"""

# Touches a page of each kind of memory, and prints those addresses and its mappings.
NAMED = r"""
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define PAGES __attribute__((aligned(4096)))
char filled[1 << 14] PAGES = {1}, zeros[1 << 20] PAGES, of_child[1 << 14] PAGES;
char scoped[1 << 14] __asm__("_ZN4mesh5cellsE") PAGES;
static char own[1 << 15] PAGES;
char *in_library(int which);
int main(void)
{
    char local, line[4096];
    volatile char *places[] = {filled + 8192, zeros + 900000, scoped + 8192, own + 8192,
                               in_library(0) + 8192, in_library(1) + 60000, &local,
                               (char *)malloc(1 << 22) + 70000};
    for (int i = 0; i < 8; i++) {
        *places[i] = 1;
        printf("%p ", places[i]);
    }
    if (fork() == 0)
        _exit(of_child[8192] = 0);
    wait(0);
    printf("%p\n", malloc(8));
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        fputs(line, stdout);
}
"""
BUILD_ID = "ab" * 20
FIELDS = "pid,tid,time,event,addr,data_src,weight,ip,sym,dso,srcline"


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

    def test_one_sample_in_each_function_accuses_none(self):
        lines = (f"7/7 1.{i:03}: {4096 * i + 64:x} grid 1a68101042 |OP LOAD|LCK No 600 "
                 f"{0x401000 + i:x} f{i}\n" for i in range(200))
        (self.dir / "samples.txt").write_text("".join(lines))
        self.assertEqual(self.table("findings", "samples.txt", "--platform", "xeon-5218-ddr4"), [])

    @needs_data
    def test_real_traces_say_what_they_lack(self):
        for trace in DATA.glob("**/lulesh_7+1.prv"):
            done = self.cli("show", "memory-bound", trace, status=1)
            self.assertIn("STALLS_L3_MISS", done.stderr)


class CompilingTest(ProgramTest):
    def tool(self, *args, **options):
        return subprocess.run(args, cwd=self.dir, env=self.env, capture_output=True, text=True,
                              **options)

    def build_named(self, *options):
        (self.dir / "named.c").write_text(NAMED)
        (self.dir / "library.c").write_text(LIBRARY)
        self.tool("cc", "-shared", "-fPIC", "library.c", "-o", "libmine.so", check=True)
        self.tool("cc", "named.c", "-o", "my program", "-L.", "-lmine", "-Wl,-rpath,$ORIGIN",
                  f"-Wl,--build-id=0x{BUILD_ID}", *options, check=True)

    def objects(self, text):
        (self.dir / "samples.txt").write_text(text)
        return {row["name"]: row for row in self.table("objects", "samples.txt")}


class MappedNamesTest(CompilingTest):
    """Text in perf's layout, written from the mappings of a running program."""

    SIZES = {"filled": 1 << 14, "zeros": 1 << 20, "mesh::cells": 1 << 14, "own": 1 << 15,
             "own (libmine.so)": 1 << 14, "library_zeros": 1 << 16, "[stack]": None,
             "(anonymous memory)": None, "[heap]": None}

    def run_named(self, *options):
        self.build_named(*options)
        first, *maps = self.tool("./my program", check=True).stdout.splitlines()
        self.addresses = [int(word, 16) for word in first.split()]
        self.maps = [line.split(None, 5) for line in maps]

    def mappings(self, identity=lambda inode: f" fe:00 {inode} 0", pid=7):
        text = ""
        for span, protection, offset, _, inode, *path in self.maps:
            start, end = (int(word, 16) for word in span.split("-"))
            path = path[0] if path else "//anon"
            words = identity(inode) if path.endswith("my program") else f" fe:00 {inode} 0"
            text += (f"{pid}/{pid} 0.5: PERF_RECORD_MMAP{'2' if words else ''} {pid}/{pid}: "
                     f"[{start:#x}({end - start:#x}) @ 0x{offset}{words}]: {protection} {path}\n")
        return text

    def samples(self, thread="7/7", addresses=None):
        return "".join(f"{thread} 1.{i}: cpu/mem-loads/P: {address:x} 1a68101042 |OP LOAD|LCK No "
                       "300 401136 f\n" for i, address in enumerate(addresses or self.addresses))

    def sizes(self, text):
        return {re.sub(r"\+0x\w+", "", name): row["size_bytes"]
                for name, row in self.objects(text).items()}

    def test_each_kind_of_program(self):
        for options in (["-fPIE", "-pie"], ["-fno-pie", "-no-pie"], ["-Wl,-z,noseparate-code"],
                        ["-Wl,-z,max-page-size=0x200000"]):
            self.run_named(*options)
            self.assertEqual(self.sizes(self.mappings() + self.samples()), self.SIZES, options)

    def test_each_kind_of_record(self):
        self.run_named()
        for words in (f" <{BUILD_ID}>", ""):
            text = self.mappings(lambda inode: words) + self.samples()
            self.assertEqual(self.sizes(text), self.SIZES)
        thread = "7 0.6: PERF_RECORD_FORK(7:8):(7:7)\n"
        self.assertEqual(self.sizes(self.mappings() + thread + self.samples("8")), self.SIZES)

    def test_processes_over_time(self):
        self.run_named()
        zeros = self.addresses[1:2]
        page = zeros[0] & ~0xfff
        objects = self.objects(
            self.mappings() + "7/7 0.6: PERF_RECORD_FORK(8:8):(7:7)\n" +
            self.samples("7/7", zeros) + self.samples("9/9", zeros) +
            f"7/7 1.0: PERF_RECORD_MMAP2 7/7: [{page:#x}(0x1000) @ 0 0:0 0 0]: rw-p //anon\n" +
            self.samples("7/7", zeros) + self.samples("8/8", zeros) +
            "8/8 1.0: PERF_RECORD_COMM exec: other:8/8\n" + self.samples("8/8", zeros))
        self.assertEqual({name: row["loads"] for name, row in objects.items()},
                         {"zeros": 2, "(anonymous memory)": 1, "(stack and untracked memory)": 2})
        self.assertEqual(self.table("fast-memory", "samples.txt")[0]["node_bytes"], 2 << 20)

    def test_another_file_gives_no_names(self):
        def check(mappings, cause):
            names = set(self.sizes(mappings + self.samples()))
            self.assertEqual(names, {"my program", "own", "library_zeros", "[stack]", "[heap]",
                                     "(anonymous memory)"})
            self.assertRegex(self.cli("show", "objects", "samples.txt").stderr,
                             "my program: " + cause)

        self.run_named()
        program = self.dir / "my program"
        check(self.mappings(lambda inode: f" <{'cd' * 20}>"), "It is not the file")
        check(self.mappings(lambda inode: f" fe:00 {int(inode) + 1} 0"), "It is not the file")
        os.utime(program, (0, program.stat().st_mtime + 86400))
        check(self.mappings(), "It is not the file")
        program.write_text("#!/bin/sh\n")
        check(self.mappings(), "It is not the file")
        program.unlink()
        check(self.mappings(), "No such file")

    def test_text_without_mappings(self):
        self.objects(self.samples(addresses=[0x4000]))
        self.assertIn("--show-mmap-events", self.cli("show", "objects", "samples.txt").stderr)


@unittest.skipUnless(shutil.which("perf"), "perf is absent")
class RealPerfTest(CompilingTest):
    """Page faults carry data addresses, and need no hardware counters."""

    def record(self, record, script):
        if self.tool("perf", "record", "-e", "page-faults:u", "-c1", "-d", "-W", *record,
                     "-o", "perf.data", "./my program").returncode != 0:
            self.skipTest("perf may not record here")
        # SIGPIPE stays ignored: perf 6.1 dies of it if addr2line ends before it is written to.
        return self.tool("perf", "script", "-i", "perf.data", *script, check=True,
                         restore_signals=False).stdout

    def test_names_agree_with_perf(self):
        """perf names the address of a page fault, though not in the anonymous part of .bss."""
        beside = re.compile(r"(page-faults:u: +\w+) (.*?) \(.*?\)(?= +\w+ \|OP)")
        for options, record in ((["-fPIE", "-pie"], []), (["-fno-pie", "-no-pie"], []),
                                ([], ["--buildid-mmap"])):
            self.build_named(*options)
            text = self.record(record, ["--show-mmap-events", "--show-task-events", "-F",
                                        FIELDS.replace(",srcline", "")])
            theirs = collections.Counter(name for _, name in beside.findall(text))
            bare, n = beside.subn(r"\1", text)
            self.assertEqual(n, text.count("|OP "))
            ours = collections.Counter()
            for name, row in self.objects(bare).items():
                ours[re.sub(r" \(libmine.*", "", name)] += row["samples"]
            self.assertEqual([ours["filled"], theirs["filled"]], [1, 1])
            self.assertEqual([ours[name] for name in ("zeros", "mesh::cells", "own", "of_child")],
                             [1, 1, 2, 1])
            self.assertIn("library_zeros", ours)

    def check(self, record, script):
        (self.dir / "fill.c").write_text(PROGRAM)
        self.tool("cc", "-g", "-pthread", "fill.c", "-o", "my program", check=True)
        text = self.record(record, script)
        (self.dir / "samples.txt").write_text(text)

        done = self.cli("show", "objects", "samples.txt")
        self.assertNotIn("skipped", done.stderr)
        rows = self.table("accesses", "samples.txt", "--group-by", "object,thread")
        self.assertEqual(sum(row["samples"] for row in rows if row["group"] == "object"),
                         text.count("|OP "))
        table, *threads = [row for row in rows if row["object"] == "table"]
        self.assertEqual([table["function"], table["samples"], len(threads)], ["fill", 8, 2])
        self.assertEqual([table["loads"], table["llc_misses"], table["tlb_misses"]], [None] * 3)
        self.assertIn("not of loads or stores", self.cli("show", "findings", "samples.txt").stdout)
        return table

    def test_documented_fields(self):
        for record in ([], ["-g"]):
            table = self.check(record, ["--ns", "--full-source-path", "--show-mmap-events",
                                        "--show-task-events", "-F", FIELDS])
            self.assertEqual([table["file"], table["line"]], [str(self.dir / "fill.c"), 7])

    def test_default_fields(self):
        self.check(["--sample-cpu"], ["--header", "--show-mmap-events", "-F",
                                      "+addr,+data_src,+weight"])

    def test_trailing_fields(self):
        for chains in ([], ["-g"]):
            for fields in ("sym", "sym,dso", "sym,dso,srcline"):
                self.check(["--data-page-size", "--code-page-size", *chains],
                           ["-F", f"pid,tid,time,addr,data_src,weight,ip,{fields},data_page_size,"
                            "code_page_size"])


if __name__ == "__main__":
    unittest.main()
