scripts = [
  'budget',
  'code',
  'commands',
  'compare',
  'counter_files',
  'dashboard',
  'faults',
  'findings',
  'flow',
  'known',
  'main_loop',
  'manual',
  'measure',
  'memory',
  'mess_prv',
  'mpi',
  'names',
  'objects',
  'order',
  'platforms',
  'record',
  'reference',
  'released',
  'reports',
  'scaling',
  'traffic',
]
# The two slowest start even before the window's tests.
foreach name : scripts
  test('cli-' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
       depends: [programs, catalogues], suite: 'cli', timeout: 1800,
       priority: name in ['dashboard', 'reference'] ? 3 : 1)
endforeach
