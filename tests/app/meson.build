journeys = [
  'code_views',
  'compare_view',
  'drill',
  'file_types',
  'flow_view',
  'objects_view',
  'opening',
  'overview',
  'released',
  'results',
  'scaling_view',
  'timeline',
  'wizard',
]
# These take longest, so they start early.
foreach name : journeys
  test('app-' + name, python, args: files('test_@0@.py'.format(name)), env: test_env,
       depends: programs, suite: 'app', timeout: 1800, priority: 2)
endforeach
