# One library per layer. Each folder names its `sources`, and what it `uses` of those before it.
layer = {}
foreach name : ['base', 'platform', 'collect', 'model', 'import', 'sample', 'analysis', 'paraver',
                'plot', 'report', 'cli']
  subdir(name)
  archive = static_library('hr-' + name, sources, include_directories: includes, dependencies: uses,
                           c_pch: pch['engine'])
  layer += {name: declare_dependency(link_with: archive, include_directories: includes,
                                     dependencies: uses)}
endforeach
engine = declare_dependency(dependencies: [layer['report'], layer['paraver'], layer['sample'],
                                           layer['collect']])

programs = [
  executable('headroom-cli', 'cli/cli-main.c', dependencies: layer['cli'], install: true),
  executable('mess-prv', 'cli/mess-main.c', dependencies: layer['cli'], install: true),
  executable('profet', 'cli/mess-main.c', dependencies: layer['cli'], install: true),
]
# It goes into users' programs, which have no sanitizer's library.
programs += shared_module('headroom-preload', 'collect/preload.c', install: true,
                          install_dir: pkglibdir, override_options: ['b_sanitize=none'],
                          c_args: cc.get_supported_arguments('-fno-sanitize=all'),
                          dependencies: [libdl, dependency('threads')])
if gui
  subdir('app')
  window = executable('headroom', sources, dependencies: uses, c_pch: pch['app'], install: true)
  programs += window
endif
