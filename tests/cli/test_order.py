"""Any order of a trace's records gives the same tables."""
import random
import shutil
import unittest

from harness import DATA, LULESH, ProgramTest, needs_data
from story import FUNCTION, OPENMP, PLATFORM, SAMPLE, Story

TABLES = ("findings", "sockets", "computations", "functions", "openmp", "lines", "mpi",
          "call-sites", "efficiency", "waits", "messages", "ranks", "phases", "loops", "flow")


def random_story(seed):
    """Three ranks whose calls, regions and readings often share an instant."""
    chance = random.Random(seed)
    story = Story(ranks=3, end=400)
    story.memory(lambda time: 110 if time > 200 else 10)
    for rank in range(3):
        for start in range(0, 400, 40):
            work, send = chance.choice((10, 20)), chance.choice((0, 5))
            place = ("step", "a.c", chance.choice((1, 2)))
            story.compute(rank, start, start + work)
            story.region(rank, FUNCTION, start, start + 40, place)
            story.region(rank, OPENMP, start, start + work, ("loop", "a.c", 3))
            story.mark(rank, SAMPLE, start + 5, place)
            story.counts(rank, start + work, chance.randrange(1, 10**7), 10**7, 1000)
            story.call(rank, "MPI_Send", start + work, start + work + send, place)
            story.message(rank, start + work, (rank + 1) % 3, start + 30)
            story.compute(rank, start + work + send, start + 26)
            story.call(rank, "MPI_Recv", start + 26, start + 30, ("step", "a.c", 8))
            story.call(rank, "MPI_Allreduce", start + 30, start + 40, ("step", "a.c", 9))
            story.counts(rank, start + 40, 10, 10)
    return story


def orders(records, seed):
    half = len(records) // 2
    last_state = max(i for i, line in enumerate(records) if line.startswith("1:"))
    shuffled = random.Random(seed).sample(records, len(records))
    return {
        "as text": sorted(records),
        "backwards": records[::-1],
        "halves": records[half:] + records[:half],
        "one state first": [records[last_state]] + records[:last_state] + records[last_state + 1:],
        "shuffled": shuffled,
        "states shuffled, then the rest": [line for line in shuffled if line.startswith("1:")]
        + [line for line in records if not line.startswith("1:")],
        "by rank": sorted(records, key=lambda line: -int(line.split(":")[3])),
    }


class OrderTest(ProgramTest):
    def tables(self, trace, names):
        return {name: self.cli("show", name, trace, *PLATFORM, "--format", "csv").stdout
                for name in names}

    def check_orders(self, trace, names, seed=0):
        expected = self.tables(trace, names)
        lines = trace.read_text().splitlines(keepends=True)
        is_record = [line[:2] in ("1:", "2:", "3:") for line in lines]
        head = [line for line, record in zip(lines, is_record) if not record]
        records = [line for line, record in zip(lines, is_record) if record]
        for name, body in orders(records, seed).items():
            with self.subTest(order=name, seed=seed):
                trace.write_text("".join(head + body))
                self.assertEqual(self.tables(trace, names), expected)

    def copy(self, stem):
        for suffix in ("prv", "pcf", "row"):
            shutil.copyfile(f"{stem}.{suffix}", self.dir / f"t.{suffix}")
        return self.dir / "t.prv"

    def test_stories(self):
        for seed in range(2):
            self.check_orders(random_story(seed).write(self.dir), TABLES, seed)

    @needs_data
    def test_lulesh(self):
        self.check_orders(self.copy(LULESH / "lulesh_7+1"),
                          ("findings", "computations", "call-sites", "waits", "flow", "loops"))

    @needs_data
    def test_openmp(self):
        self.check_orders(self.copy(DATA / "known/hybrid_thread/hybrid_thread"),
                          ("findings", "openmp", "ranks"))


if __name__ == "__main__":
    unittest.main()
