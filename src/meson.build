# One library per layer. Each depends only on those before it, so a layer cannot reach upwards.
sources = {}
foreach layer : ['base', 'trace', 'platform', 'sample', 'analysis', 'paraver', 'plot', 'report',
                 'cli']
  sources += {layer: run_command('find', layer, '-name', '*.c', '!', '-name', '*-main.c',
                                 check: false).stdout().split()}
endforeach

layers = [
  # name, layers below, libraries, generated sources
  ['base', [], [gio, libm], []],
  ['trace', ['base'], [isal], []],
  ['platform', ['trace'], [libxml, json], platform_resources],
  ['sample', ['platform'], [], []],
  ['analysis', ['platform'], [], []],
  ['paraver', ['analysis'], [], []],
  ['plot', ['analysis'], [pangocairo, graphviz], []],
  ['report', ['plot'], [], report_resources],
]
layer = {}
foreach entry : layers
  name = entry[0]
  below = entry[2]
  foreach lower : entry[1]
    below += layer[lower]
  endforeach
  headers = declare_dependency(dependencies: below).partial_dependency(compile_args: true, includes: true)
  archive = []
  if sources[name].length() > 0
    archive = static_library('hr-' + name, sources[name], entry[3],
                             include_directories: includes, dependencies: headers)
  endif
  layer += {name: declare_dependency(link_whole: archive, include_directories: includes,
                                     dependencies: below)}
endforeach
engine = declare_dependency(dependencies: [layer['report'], layer['paraver'], layer['sample']])

programs = []
if import('fs').exists('plot/export.c')
  programs += executable('headroom-cli', 'cli/cli-main.c', sources['cli'], dependencies: engine,
                         install: true)
  foreach name : ['mess-prv', 'profet']
    programs += executable(name, 'cli/mess-main.c', sources['cli'], dependencies: engine,
                           install: true)
  endforeach
endif
if gui
  subdir('app')
  if is_variable('app_sources')
    programs += executable('headroom', app_sources, dependencies: app_dependencies, install: true)
  endif
endif
