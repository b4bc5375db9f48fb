"""Times Headroom against md5sum and cp on the same cached files, and prints Markdown tables."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from repeat import repeat
from shapes import SHAPES
from window import screen

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("HEADROOM_BIN", ROOT / "build" / "src"))
DATA = Path(os.environ.get("HEADROOM_TEST_DATA", ROOT.parent / "shared" / "data"))
REAL = DATA / "mess-paraver" / "traces" / "lulesh_4+4.prv"
CONFIG = DATA / "mess-paraver" / "configs" / "epeec.json"
GENERATORS = DATA.parent / "shapes"
CLI = BIN / "headroom-cli"
WINDOW = BIN / "headroom"
PLATFORM = "xeon-5218-ddr4"
MIB = 1 << 20
JOB_HEADING = "| Job | Seconds | Ratio (limit) | Peak MiB (limit) |\n|---|---|---|---|"

Command = Sequence[str | Path]


class Refused(SystemExit):
    """A command that ended with an error message."""


@dataclass
class Cost:
    seconds: float
    mib: float


@dataclass
class Job:
    name: str
    command: Command
    time_limit: float | None  # times the yardstick
    memory_share: float | None  # of the trace
    more_seconds: float = 0  # these two come on top
    more_mib: float = 64


class Bench:
    def __init__(self, folder: Path, runs: int) -> None:
        self.folder = folder
        self.out = folder / "out"
        self.runs = runs

    def run_once(self, command: Command) -> Cost:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        report = self.folder / "memory"
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", report, *command], text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            failure = Refused if done.returncode in (1, 2) else SystemExit
            raise failure(f"{command} failed:\n{done.stderr}")
        return Cost(seconds, int(report.read_text()) / 1024)

    def measure(self, command: Command, runs: int = 0) -> Cost:
        """The best time and the highest memory of several runs."""
        costs = [self.run_once(command) for _ in range(runs or self.runs)]
        return Cost(min(cost.seconds for cost in costs), max(cost.mib for cost in costs))

    def report(self, job: Job, yardstick: str, seconds: float, size: int) -> None:
        self.print_row(job, self.measure(job.command), yardstick, seconds, size)

    def print_row(self, job: Job, cost: Cost, yardstick: str, seconds: float, size: int) -> None:
        ratio = cost.seconds / seconds
        most = None if job.time_limit is None else job.time_limit + job.more_seconds / seconds
        limit = None if job.memory_share is None else job.more_mib + job.memory_share * size / MIB
        print(f"| {job.name} | {cost.seconds:.3f} | {ratio:.2f} × {yardstick}"
              f"{against(ratio, most, '.2f')} | {cost.mib:.0f}"
              f"{against(cost.mib, limit, '.0f')} |", flush=True)

    def heading(self, title: str, trace: Path) -> float:
        os.sync()
        md5 = self.measure(["md5sum", trace]).seconds
        copy = self.measure(["cp", "--reflink=never", trace, self.out]).seconds
        print(f"\n### {title}\n\n{trace.stat().st_size / 1e6:,.0f} MB; `md5sum` {md5:.3f} s, "
              f"`cp` {copy:.3f} s.\n\n{JOB_HEADING}")
        return md5

    def large(self, title: str, trace: Path, thorough: bool) -> None:
        md5, size = self.heading(title, trace), trace.stat().st_size
        convert: Command = [CLI, "convert", trace, "-o", self.out]
        for job in [
            Job("convert", convert, 0.3, 0.1),
            Job("convert --per-channel", [*convert, "--per-channel"], 0.3, 0.1),
            Job("convert --keep-original", [*convert, "--keep-original"], 0.5, 0.15),
            Job("the same, --no-budget", [*convert, "--keep-original", "--no-budget"], 0.5, 0.1),
            Job("mess-prv", [BIN / "mess-prv", trace, self.out, PLATFORM], 0.3, 0.1),
            Job("show findings", [CLI, "show", "findings", trace], 0.5, 0.15),
        ]:
            self.report(job, "md5sum", md5, size)
        if thorough:
            self.analyses(trace, md5, size)
            self.packed(trace, size)
            job = Job("the window", [WINDOW, "--platform", PLATFORM, trace], 0.75, None)
            self.print_row(job, self.window(job.command), "md5sum", md5, size)

    def window(self, command: Command) -> Cost:
        costs = []
        with screen(self.folder) as display:
            for _ in range(self.runs):
                with display.running(command) as (seconds, mib):
                    costs.append(Cost(seconds, mib))
        return Cost(min(cost.seconds for cost in costs), max(cost.mib for cost in costs))

    def analyses(self, trace: Path, md5: float, size: int) -> None:
        self.report(Job("show phases", [CLI, "show", "phases", trace], None, None), "md5sum", md5,
                    size)
        opening = self.measure([CLI, "show", "findings", trace]).seconds
        predict: Command = [CLI, "predict", trace, "--on", "xeon-max-9480-hbm"]
        self.report(Job("predict", predict, 1.25, None), "show findings", opening, size)
        compare: Command = [CLI, "compare", trace, trace]
        self.report(Job("compare", compare, 2, None), "show findings", opening, size)
        for suffix in "html", "pdf":
            report: Command = [CLI, "report", trace, "-o", self.out / f"report.{suffix}"]
            self.report(Job(f"report, {suffix}", report, None, None), "md5sum", md5, size)

    def packed(self, trace: Path, size: int) -> None:
        packed = trace.with_suffix(".prv.gz")
        subprocess.run(["igzip", "-k", "-o", packed, trace], check=True)
        unpack = self.measure(["igzip", "-dc", packed]).seconds
        job = Job("convert .prv.gz", [CLI, "convert", packed, "-o", self.out], 1.25, 0.1)
        self.report(job, "igzip -dc", unpack, size)
        packed.unlink()

    def views(self, title: str, trace: Path) -> None:
        print(f"\n### {title}\n", flush=True)
        subprocess.run([BIN.parent / "tests" / "bench-views", trace], check=True)
        print("\n| View | First selection, ms | Later ones (limit) |\n|---|---|---|")
        with screen(self.folder) as display:
            for view in "overview", "curves", "timeline", "histogram", "code", "mpi", "flow":
                with display.running([WINDOW, "--platform", PLATFORM, "--view", view, trace]):
                    first, *later = (1000 * display.select_time(100 + 90 * i, 1150 - 90 * i)
                                     for i in range(3))
                best = min(later)
                print(f"| {view} | {first:.0f} | {best:.0f}{against(best, 50, '.0f')} |",
                      flush=True)

    def cancelling(self, title: str, trace: Path) -> None:
        print(f"\n### {title}\n\nThe limit is 100 ms.\n", flush=True)
        subprocess.run([BIN.parent / "tests" / "bench-cancel", trace, PLATFORM, trace.parent],
                       check=True)

    def addresses(self, trace: Path) -> None:
        md5, size = self.heading("Ten million address samples, synthetic", trace), trace.stat()
        for table in "objects", "findings":
            job = Job(f"show {table}", [CLI, "show", table, trace], 0.5, None)
            self.report(job, "md5sum", md5, size.st_size)

    def shape(self, name: str, trace: Path, thorough: bool) -> None:
        inputs = [trace, trace.with_suffix(".pcf")]
        size = sum(path.stat().st_size for path in inputs)
        md5 = self.measure(["md5sum", *inputs]).seconds
        print(f"\n### The shape {name}, synthetic\n\n{size / 1e6:,.0f} MB; `md5sum` {md5:.3f} s."
              f"\n\n{JOB_HEADING}")
        run: Command = [trace, "--platform", PLATFORM]
        jobs = [Job("show findings", [CLI, "show", "findings", *run], 1.5, 0.5, 0.05, 100)]
        jobs += [Job(f"report, {suffix}", [CLI, "report", *run, "-o", self.out / f"r.{suffix}"],
                     3, 0.5, 0.5, 100) for suffix in ("html", "pdf")]
        for job in jobs:
            self.report(job, "md5sum", md5, size)
        for command in ("show", "plot") if thorough else ():
            job, cost = max(self.each(command, run), key=lambda found: found[1].seconds)
            self.print_row(job, cost, "md5sum", md5, size)

    def each(self, command: str, run: Command) -> Iterator[tuple[Job, Cost]]:
        """Runs every table or plot that the trace can feed, once."""
        listing = subprocess.run([CLI, command], check=True, capture_output=True, text=True).stdout
        output: Command = ["-o", self.out / "p.png"] if command == "plot" else ["--format=csv"]
        for name in (line.split()[0] for line in listing.splitlines()[1:] if line[0] != " "):
            job = Job(f"the slowest: {command} {name}", [CLI, command, name, *run, *output], None,
                      None)
            with suppress(Refused):
                yield job, self.run_once(job.command)

    def small(self) -> None:
        print("\n### The real 0.9 MB LULESH trace\n\n| Job | Milliseconds (limit) |\n|---|---|")
        platform: Command = ["--platform", CONFIG]
        commands: dict[str, Command] = {
            "convert": [CLI, "convert", REAL, "-o", self.out, *platform],
            "mess-prv -k": [BIN / "mess-prv", "-k", REAL, self.out, CONFIG],
            "show findings": [CLI, "show", "findings", REAL, *platform],
        }
        for name, command in commands.items():
            milliseconds = 1000 * self.measure(command, 20).seconds
            print(f"| {name} | {milliseconds:.1f}{against(milliseconds, 20, '.0f')} |")
        milliseconds = 1000 * self.window([WINDOW, *platform, REAL]).seconds
        print(f"| the window, drawn | {milliseconds:.0f}{against(milliseconds, 300, '.0f')} |")


def against(value: float, limit: float | None, style: str) -> str:
    if limit is None:
        return ""
    return f" ({limit:{style}})" if value <= limit else f" (**{limit:{style}}, missed**)"


def synthetic(folder: Path, *options: str) -> Path:
    subprocess.run([CLI, "sample", folder, *options], check=True, capture_output=True)
    return folder / "synthetic.prv"


def repeated(folder: Path, nodes: int, size: int) -> Path:
    folder.mkdir()
    repeat(REAL, folder / "repeated.prv", nodes, size)
    return folder / "repeated.prv"


def shaped(folder: Path, name: str, factor: int) -> Path:
    if name in SHAPES:
        return SHAPES[name](factor).write(folder)
    subprocess.run([sys.executable, "-B", GENERATORS / f"{name}.py", folder, str(factor)],
                   check=True)
    return min(folder.rglob("*.prv"))


def cases(bench: Bench, folder: Path, size: int, factor: int,
          quick: bool) -> dict[str, Callable[[], None]]:
    def shape(name: str) -> None:
        bench.shape(name, shaped(folder, name, factor), not quick)

    def made_up(nodes: int) -> Callable[[], None]:
        return lambda: bench.large(f"Synthetic, {nodes:,} node{'s' * (nodes > 1)}",
                                   synthetic(folder, f"--size={size}", f"--nodes={nodes}"),
                                   not quick and nodes != 128)

    def real(nodes: int) -> Callable[[], None]:
        return lambda: bench.large(f"LULESH repeated, {nodes:,} node{'s' * (nodes > 1)}",
                                   repeated(folder, nodes, size), not quick and nodes != 128)

    def views(nodes: int) -> Callable[[], None]:
        return lambda: bench.views(f"The views, synthetic, {nodes:,} node{'s' * (nodes > 1)}",
                                   synthetic(folder, f"--size={size}", f"--nodes={nodes}"))

    def cancelling(nodes: int) -> Callable[[], None]:
        return lambda: bench.cancelling(f"Cancelling, synthetic, {nodes:,} node{'s' * (nodes > 1)}",
                                        synthetic(folder, f"--size={size}", f"--nodes={nodes}"))

    found = {f"synthetic-{nodes}": made_up(nodes) for nodes in (1, 128, 1024)}
    found["addresses"] = lambda: bench.addresses(
        synthetic(folder, "--plain", "--addresses=10000000"))
    for nodes in 1, 1024:
        found[f"views-{nodes}"] = views(nodes)
        found[f"cancel-{nodes}"] = cancelling(nodes)
    others = sorted(path.stem for path in GENERATORS.glob("*.py") if path.stem != "writer")
    found |= {name: partial(shape, name) for name in [*SHAPES, *others]}
    if REAL.exists():
        found |= {f"real-{nodes}": real(nodes) for nodes in (1, 128, 1024)}
        found["small"] = bench.small
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gb", type=float, default=1, help="the size of the large traces")
    parser.add_argument("--runs", type=int, default=3, help="of each command; the best counts")
    parser.add_argument("--quick", action="store_true", help="only the jobs that have limits")
    parser.add_argument("--factor", type=int, default=10, help="the size of the shapes")
    parser.add_argument("case", nargs="*", help="synthetic-N or real-N (1, 128 or 1024 nodes), "
                        "views-N or cancel-N (1 or 1024), addresses, small or a shape; "
                        "by default, all")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="headroom-bench-") as scratch:
        folder = Path(scratch) / "trace"
        known = cases(Bench(Path(scratch), args.runs), folder, int(args.gb * 1e9), args.factor,
                      args.quick)
        for name in args.case or known:
            if name not in known:
                parser.error(f"{name} is not one of {', '.join(known)}")
            known[name]()
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
