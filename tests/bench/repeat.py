"""Makes a large trace by repeating a small real one, in time and across nodes.

The source must have one node, the program as application 1, its counter readers as application 2,
and one thread in each task, as the LULESH traces of Mess-Paraver have.
"""

import re
import shutil
from pathlib import Path

# Per kind of record: where its times are, and where each CPU:APP:TASK starts.
TIME_FIELDS = {"1": (5, 6), "2": (5,), "3": (5, 6, 11, 12)}
PLACE_FIELDS = {"1": (1,), "2": (1,), "3": (1, 7)}


class Source:
    def __init__(self, path: Path) -> None:
        header, *lines = path.read_text().splitlines()
        shape = re.search(r"\):(\d+)_ns:1\((\d+)\):2:(\d+)\(.*?\),(\d+)\(", header)
        if not shape:
            raise ValueError(f"{path} is not a trace of one node with counter readers")
        self.end, self.cpus, *self.tasks = (int(number) for number in shape.groups())
        self.world = next(line.split(":")[2] for line in reversed(lines) if line.startswith("c:"))

        # The cutter's closing marks would be readings in the middle of the longer trace.
        records = (line.split(":") for line in lines if line[0] in TIME_FIELDS)
        self.records = [r for r in records if not (r[2] == "2" and int(r[5]) == self.end)]

    def header(self, nodes: int, copies: int) -> str:
        apps = ",".join(
            f"{count * nodes}({','.join(f'1:{i // count + 1}' for i in range(count * nodes))})"
            for count in self.tasks)
        ranks = self.tasks[0] * nodes
        return (f"#Paraver (01/01/2027 at 00:00):{self.end * copies}_ns:"
                f"{nodes}({','.join([str(self.cpus)] * nodes)}):2:{apps},1\n"
                f"c:1:{self.world}:{ranks}:{':'.join(str(i + 1) for i in range(ranks))}\n"
                "#SYNTHETIC:xeon-5218-ddr4:a real trace, repeated\n")

    def on_nodes(self, record: list[str], nodes: int) -> str:
        """The record once for each node, with %s where its times go."""
        fields = list(record)
        for field in TIME_FIELDS[record[0]]:
            fields[field] = "%s"
        lines = []
        for node in range(nodes):
            for field in PLACE_FIELDS[record[0]]:
                tasks = self.tasks[int(record[field + 1]) - 1]
                fields[field] = str(int(record[field]) + node * self.cpus)
                fields[field + 2] = str(int(record[field + 2]) + node * tasks)
            lines.append(":".join(fields) + "\n")
        return "".join(lines)


def repeat(source_path: Path, target: Path, nodes: int, size: int) -> None:
    """Writes `target` and its companions, with about `size` bytes or one copy on each node."""
    source = Source(source_path)
    templates = [source.on_nodes(record, nodes) for record in source.records]
    times = [[int(record[field]) for field in TIME_FIELDS[record[0]]] for record in source.records]
    copy_size = sum(len(text) + 10 * nodes * len(own) for text, own in zip(templates, times))
    copies = max(1, round(size / copy_size))

    with target.open("w") as out:
        out.write(source.header(nodes, copies))
        for offset in range(0, copies * source.end, source.end):
            out.writelines(text % (tuple(str(time + offset) for time in own) * nodes)
                           for text, own in zip(templates, times))
    shutil.copyfile(source_path.with_suffix(".pcf"), target.with_suffix(".pcf"))
    names = "".join(f"node{node:04}\n" for node in range(nodes))
    target.with_suffix(".row").write_text(f"LEVEL NODE SIZE {nodes}\n{names}")
