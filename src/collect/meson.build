# The kernels' speed is what is measured, so they are optimised in every build.
kernels = static_library('hr-kernels', 'kernels.c', c_args: '-O2', dependencies: layer['base'])

uses = [layer['platform'], hwloc, declare_dependency(link_with: kernels)]

pkglibdir = get_option('libdir') / 'headroom'
configure_file(output: 'where.h', configuration: {'HR_PKGLIBDIR': '"@0@"'.format(prefix / pkglibdir)})

sources = files(
  'allocations.c',
  'checks.c',
  'controllers.c',
  'crew.c',
  'folder.c',
  'grid.c',
  'machine.c',
  'measure.c',
  'pmu.c',
  'program.c',
  'recorder.c',
  'sampler.c',
  'seats.c',
)
