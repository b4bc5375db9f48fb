"""Traces for the tests of pictures and reports."""

HOSTILE = """=</script><img src=x onerror="alert(1)">&amp;{'}(\\"""


def sample(test, folder="sample", *options):
    test.cli("sample", folder, *options)
    return test.dir / folder / "synthetic.prv"


def with_hostile_labels(trace):
    """Renames the trace, its first node and its hottest function."""
    renamed = trace.with_name("<b>\"é\" & (it's.prv")
    for suffix, label in (".prv", None), (".row", "node01"), (".pcf", "CalcForce"):
        text = trace.with_suffix(suffix).read_text()
        assert not label or label in text
        renamed.with_suffix(suffix).write_text(text.replace(label, HOSTILE) if label else text)
    return renamed
