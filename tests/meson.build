test_variables = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_SLICE': 'always-malloc',
  'HEADROOM_BIN': meson.project_build_root() / 'src',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'support/leaks.supp'),
  'LC_ALL': 'C.UTF-8',
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'PYTHONDONTWRITEBYTECODE': '1',
}
test_env = environment(test_variables)

# The desktop tests need the distribution's Python, which has the AT-SPI bindings.
python = find_program('/usr/bin/python3', 'python3')

locks = []
with_libraries = {}
if get_option('b_sanitize') == 'thread'
  subdir('tsan')
endif

support = static_library('test-support',
  'support/main.c',
  'support/objects.c',
  'support/pictures.c',
  'support/support.c',
  'support/toy.c',
  dependencies: engine,
)

# LAYER/test-NAME.c is the test LAYER-NAME.
engine_tests = {
  'base': ['base', 'cache', 'interner', 'options', 'packed', 'spans'],
  'platform': ['curve-model', 'mapping', 'platforms'],
  'collect': ['measure', 'pmu'],
  'model': ['activity', 'block-index'],
  'import': ['counters', 'perf', 'scan', 'trace'],
  'sample': ['sample'],
  'analysis': ['code', 'digests', 'flow-graph', 'independence', 'intervals', 'objects',
               'objects-planted', 'profet', 'query', 'short-tables', 'sums'],
  'paraver': ['convert', 'link'],
  'plot': ['budget-plots', 'code-plots', 'flow-plot', 'memory-plots', 'object-plots', 'plates',
           'ranks', 'reductions', 'threads'],
  'report': ['features', 'saved-analysis', 'table-format'],
}
engine_files = {}
foreach folder, names : engine_tests
  foreach name : names
    engine_files += {folder + '-' + name: '@0@/test-@1@.c'.format(folder, name)}
  endforeach
endforeach
sources = []
foreach name, file : engine_files
  sources += file
endforeach

test_engine = executable('test-engine', sources, link_with: support, dependencies: [engine, locks],
                         c_pch: pch['engine'])
as_engine_test = {'env': test_env, 'protocol': 'tap', 'suite': 'engine', 'timeout': 1800}
foreach name, file : engine_files
  draws = name.split('-')[0] in ['plot', 'report'] ? {'env': test_variables + with_libraries} : {}
  test(name, test_engine, args: file, kwargs: as_engine_test + draws)
endforeach
test('base-file-set', executable('test-file-set', 'base/test-file-set.c', link_with: support,
                                 dependencies: [engine, locks]), kwargs: as_engine_test)

subdir('cli')

benches = []
foreach name : ['bench-cancel', 'bench-views']
  benches += executable(name, 'bench/' + name + '.c', dependencies: engine)
endforeach
benchmark('speed', python, args: files('bench/benchmark.py'), env: test_env,
          depends: [programs, benches], timeout: 0)

# Only clang can link it; see fuzz/run.sh.
executable('fuzz-parsers', 'fuzz/fuzz.c', 'fuzz/runs.c', 'fuzz/settings.c', dependencies: engine,
           link_args: '-fsanitize=fuzzer', build_by_default: false)

if gui
  subdir('app')
endif
if gui and get_option('b_sanitize') == 'thread'
  watched = executable('headroom', objects: window.extract_all_objects(recursive: false),
                       dependencies: [engine, gtk, sourceview, locks])
  test('tsan-window', python, args: files('app/test_threads.py'), depends: watched, suite: 'app',
       timeout: 1800, priority: 2,
       env: test_variables + with_libraries + {'HEADROOM_BIN': meson.current_build_dir()})
endif
