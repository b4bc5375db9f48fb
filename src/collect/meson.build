uses = [layer['platform'], hwloc]
sources = files(
  'machine.c',
)
