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
  ['cli', ['report', 'paraver', 'sample'], [], []],
]
layer = {}
foreach entry : layers
  name = entry[0]
  below = entry[2]
  foreach lower : entry[1]
    below += layer[lower]
  endforeach
  archive = static_library('hr-' + name, sources[name], entry[3],
                           include_directories: includes, dependencies: below)
  layer += {name: declare_dependency(link_with: archive, include_directories: includes,
                                     dependencies: below)}
endforeach
engine = declare_dependency(dependencies: [layer['report'], layer['paraver'], layer['sample']])

programs = [
  executable('headroom-cli', 'cli/cli-main.c', dependencies: layer['cli'], install: true),
  executable('mess-prv', 'cli/mess-main.c', dependencies: layer['cli'], install: true),
  executable('profet', 'cli/mess-main.c', dependencies: layer['cli'], install: true),
]
if gui
  subdir('app')
  programs += executable('headroom', app_sources, dependencies: app_dependencies, install: true)
endif
