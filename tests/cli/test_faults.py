"""Whatever goes wrong, the input and any earlier result stay as they were."""

import gzip
import os
import re
import resource
import signal
import subprocess
import time
import unittest

from harness import BIN, HEADER, READINGS, SANDY, ProgramTest

SANITIZED = b"__asan_init" in (BIN / "headroom-cli").read_bytes()


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


class FaultTest(ProgramTest):
    def start(self, *words):
        return subprocess.Popen([BIN / "headroom-cli", *words], cwd=self.dir, env=self.env,
                                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                start_new_session=True)

    def results(self):
        """The two whole results that the tests below may find, the first of them in place."""
        self.cli("sample", "in", "--size", "20MB")
        self.cli("convert", "in", "-o", "out/r.prv", "--keep-original")
        second = self.snapshot("out")
        self.cli("convert", "in", "-o", "out/r.prv")
        return self.snapshot("out"), second

    def test_output_is_never_the_input(self):
        self.write_trace("in/t", READINGS)
        (self.dir / "linked").symlink_to("in")
        (self.dir / "soft.prv").symlink_to("in/t.prv")
        os.link(self.dir / "in/t.row", self.dir / "hard.row")
        self.write_trace("packed/t", READINGS)
        (self.dir / "packed/t.prv.gz").write_bytes(gzip.compress((HEADER + READINGS).encode()))
        (self.dir / "packed/t.prv").unlink()
        before = self.snapshot()

        for output in "in/t.prv", "in/../in/t", "linked/t.prv", "soft.prv", "hard.prv":
            done = self.cli("convert", "in/t.prv", SANDY, "-o", output, status=1)
            self.assertIn("would replace the input", done.stderr)
        self.run_program("mess-prv", "in/t.prv", "linked", "xeon-e5-2670-ddr3", status=1)
        self.cli("convert", "packed/t.prv.gz", SANDY, "-o", "packed/t.prv", status=1)
        self.assertEqual(self.snapshot(), before)

    def test_another_recording_is_not_replaced(self):
        self.write_trace("a", READINGS)
        self.write_trace("b", READINGS)
        before = self.snapshot()
        self.assertIn("not an earlier result",
                      self.cli("convert", "a.prv", SANDY, "-o", "b.prv", status=1).stderr)
        self.assertEqual(self.snapshot(), before)

    def test_users_own_files_stay(self):
        self.write_trace("t", READINGS)
        self.write_trace("other", READINGS).unlink()
        for name in "r.stress.cfg", "r.mpi_stress.cfg", "extrae.xml":
            (self.dir / name).write_text("<trace/>\n")
        before = self.snapshot()
        self.assertIn("r.stress.cfg is left",
                      self.cli("convert", "t.prv", SANDY, "-o", "r.prv").stderr)
        self.cli("convert", "t.prv", SANDY, "-o", "other.prv", status=1)
        self.cli("info", "t.prv", "--save-mapping", "other.pcf", status=1)
        self.cli("platforms", "extrae", "xeon-5218-ddr4", "extrae.xml", "-o", "t.prv", status=2)
        self.assertLessEqual(before.items(), self.snapshot().items())

    def test_read_only_folder(self):
        trace = self.write_trace("in/t", READINGS)
        trace.parent.chmod(0o555)
        self.addCleanup(trace.parent.chmod, 0o755)
        powerless = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

        def convert(*words):
            return subprocess.run([*powerless, BIN / "headroom-cli", "convert", trace,
                                   SANDY, *words],
                                  env=self.env, capture_output=True, text=True)

        self.assertRegex(convert().stderr, "t.headroom.prv: Permission denied. Choose another")
        self.assertEqual(convert("-o", self.dir).returncode, 0)

    def test_file_size_limit(self):
        before, _ = self.results()
        done = self.cli("convert", "in", "-o", "out/r.prv", "--keep-original", status=1,
                        preexec_fn=limit(resource.RLIMIT_FSIZE, 3_000_000))
        self.assertIn("r.prv: File too large. Nothing was changed", done.stderr)
        self.assertTrue(self.snapshot("out") == before)

    def test_full_disk(self):
        self.cli("sample", "in", "--size", "3MB")
        (self.dir / "small").mkdir()
        script = ('mount -t tmpfs -o size=3m none small || exit 77; "$0" convert in -o small/r.prv'
                  ' >/dev/null && md5sum small/* >before && ! "$0" convert in -o small/r.prv'
                  ' --keep-original && md5sum -c before >/dev/null && ls -A small')
        done = subprocess.run(["unshare", "-rm", "sh", "-c", script, BIN / "headroom-cli"],
                              cwd=self.dir, env=self.env, capture_output=True, text=True)
        if done.returncode == 77 or "unshare:" in done.stderr:
            self.skipTest("no small file system can be mounted")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("No space left on device", done.stderr)
        self.assertEqual(len(done.stdout.split()), 8)

    def test_killed_at_any_moment(self):
        results = self.results()
        began = time.monotonic()
        self.start("convert", "in", "-o", "timing.prv", "--keep-original").wait()
        length = time.monotonic() - began

        for step in range(24):
            flags = ["--keep-original"] if step % 2 else []
            process = self.start("convert", "in", "-o", "out/r.prv", *flags)
            time.sleep(length * step / 20)
            os.killpg(process.pid, signal.SIGINT if step % 3 == 0 else signal.SIGKILL)
            process.wait()
            # A swap that has begun holds the folder's lock until it is through.
            subprocess.run(["flock", self.dir / "out", "true"], check=True)
            visible = {path: content for path, content in self.snapshot("out").items()
                       if not path.name.startswith(".")}
            self.assertTrue(visible in results, f"mixed after step {step}")

    def test_two_runs_to_one_place(self):
        results = self.results()
        for _ in range(5):
            runs = [self.start("convert", "in", "-o", "out/r.prv", *flag)
                    for flag in (["--keep-original"], [], ["--keep-original"])]
            self.assertEqual([run.wait() for run in runs], [0, 0, 0])
            self.assertTrue(self.snapshot("out") in results)

    def test_truncated_anywhere(self):
        self.cli("sample", "in", "--size", "1MB")
        trace = self.dir / "in/synthetic.prv"
        whole, text = self.table("intervals", trace), trace.read_bytes()
        trace.write_bytes(text[:text.index(b"\n", re.search(rb"\n2:\d+:2:", text[600000:]).end()
                                           + 600000) - 2])
        self.assertRegex(self.cli("convert", trace).stderr,
                         r"synthetic.prv is truncated.*% of the run is missing")
        part = self.table("intervals", trace)
        self.assertGreater(len(part), len(whole) / 3)
        self.assertTrue(all(row in whole for row in part))

    def test_limits_under_a_memory_cap(self):
        cap = None if SANITIZED else limit(resource.RLIMIT_DATA, 400 << 20)
        endless = self.write_trace("line", READINGS)
        os.truncate(endless, 8 << 30)
        self.write_trace("threads", "", header="#Paraver (d):1_ns:1:1:1(4000000000:1)\n")
        self.write_trace("tasks", "", header="#Paraver (d):1_ns:1:1:4000000000(1:1)\n")
        os.truncate(self.write_trace("labels", READINGS).with_suffix(".pcf"), 8 << 30)
        (self.dir / "curves.json").touch()
        os.truncate(self.dir / "curves.json", 8 << 30)
        self.write_trace("good", READINGS)

        for words in (["line.prv"], ["threads.prv"], ["tasks.prv"], ["labels.prv"],
                      ["good.prv", "--platform", "curves.json"]):
            with self.subTest(words):
                done = self.cli("convert", *words, status=1, preexec_fn=cap)
                self.assertRegex(done.stderr, f"{words[-1].split('.')[0]}.*limit")

    def write_early_calls(self):
        """64 ranks make 3,000 calls each at the start of a long run, which looks like far more."""
        ranks = range(1, 65)
        calls = (f"2:0:1:{rank}:1:{call * 100 + end}:50000002:{0 if end else 7}\n"
                 for call in range(3000) for end in (0, 50) for rank in ranks)
        header = f"#Paraver (d):90000000_ns:1:1:64({','.join('1:1' for _ in ranks)})\n"
        return self.write_trace("early", "".join(calls) + "2:0:1:1:1:90000000:7:0\n",
                                "EVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n7 MPI_Bcast\n",
                                header)

    @unittest.skipIf(SANITIZED, "the sanitizer reserves terabytes")
    def test_little_is_reserved_under_a_limit(self):
        trace = self.write_early_calls()
        expected = self.cli("show", "mpi", trace).stdout

        def confine():
            limit(resource.RLIMIT_AS, 120 << 20)()
            limit(resource.RLIMIT_STACK, 64 << 20)()

        for jobs in 1, 64:
            done = self.cli("show", "mpi", trace, "--jobs", jobs, preexec_fn=confine)
            self.assertEqual(done.stdout, expected)

    @unittest.skipIf(SANITIZED, "the sanitizer reserves terabytes")
    def test_libraries_start_threads_under_a_large_stack_limit(self):
        def confine():
            limit(resource.RLIMIT_AS, 500 << 20)()
            limit(resource.RLIMIT_STACK, 1 << 30)()

        trace = self.write_trace("t", READINGS)
        self.cli("plot", "curves", trace, SANDY, "-o", "t.png", preexec_fn=confine)
        self.assertTrue((self.dir / "t.png").read_bytes().startswith(b"\x89PNG"))

    @unittest.skipIf(SANITIZED, "the sanitizer reserves terabytes")
    def test_running_out_of_memory(self):
        before, after = self.results()
        refusals = 0
        for megabytes in range(2, 200):
            done = subprocess.run([BIN / "headroom-cli", "convert", "in", "-o", "out/r.prv",
                                   "--keep-original"], cwd=self.dir, env=self.env, text=True,
                                  capture_output=True,
                                  preexec_fn=limit(resource.RLIMIT_DATA, megabytes << 20))
            if done.returncode == 0:
                break
            if done.returncode != 127:  # the loader's, when the program cannot even start
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn("Out of memory", done.stderr)
                self.assertTrue(self.snapshot("out") == before)
                refusals += 1
        self.assertGreater(refusals, 0)
        self.assertTrue(self.snapshot("out") == after)

    @unittest.skipIf(SANITIZED, "the sanitizer reserves terabytes")
    def test_fonts_are_not_loaded_when_memory_is_short(self):
        """Fontconfig would save what little it had found as the font cache."""
        cache, config = self.dir / "cache", self.dir / "fonts.conf"
        config.write_text("<fontconfig><dir>/usr/share/fonts</dir>"
                          f"<cachedir>{cache}</cachedir></fontconfig>")
        self.env["FONTCONFIG_FILE"] = str(config)
        trace = self.write_trace("t", READINGS)
        for megabytes in range(2, 200):
            done = subprocess.run([BIN / "headroom-cli", "plot", "curves", trace, SANDY,
                                   "-o", "t.png"], cwd=self.dir, env=self.env, capture_output=True,
                                  preexec_fn=limit(resource.RLIMIT_DATA, megabytes << 20))
            self.assertEqual(cache.exists(), done.returncode == 0, done.stderr)
            if cache.exists():
                break
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
