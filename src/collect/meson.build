# The kernels' speed is what is measured, so they are optimised in every build.
kernels = static_library('hr-kernels', 'kernels.c', c_args: '-O2', dependencies: layer['base'])

uses = [layer['platform'], hwloc, declare_dependency(link_with: kernels)]
sources = files(
  'crew.c',
  'grid.c',
  'machine.c',
  'measure.c',
  'seats.c',
)
