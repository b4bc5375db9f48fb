uses = [layer['import']]
sources = files(
  'calls.c',
  'companions.c',
  'data.c',
  'kernels.c',
  'objects.c',
  'program.c',
  'readers.c',
  'sample.c',
  'simulate.c',
  'spool.c',
  'threads.c',
)
