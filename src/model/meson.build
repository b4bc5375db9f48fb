uses = [layer['platform'], libstdcxx]
sources = files(
  'accesses.c',
  'activity-blocks.c',
  'activity-cursors.c',
  'activity.c',
  'block-index.c',
  'heap.c',
  'input.c',
  'likeness.c',
  'names.c',
  'readings.c',
  'recording.c',
  'refine.c',
  'run.c',
  'symbols.c',
)
