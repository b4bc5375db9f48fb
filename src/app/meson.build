root = meson.project_source_root()
entries = []
foreach name : run_command('find', root / 'ui', '-name', '*.ui', '!', '-name', 'help-overlay.ui',
                           '-printf', 'ui/%P ', check: true).stdout().split()
  entries += '    <file>@0@</file>'.format(name)
endforeach
foreach name : run_command('find', root / 'resources/app/icons', '-name', '*.svg',
                           '-printf', 'icons/%P ', check: true).stdout().split()
  entries += '    <file>@0@</file>'.format(name)
endforeach

app_resources = gnome.compile_resources('app-resources',
  configure_file(input: root / 'resources/app/app.gresource.xml.in', output: 'app.gresource.xml',
                 configuration: {'FILES': '\n'.join(entries)}),
  source_dir: ['../..', '../../resources/app'],
)

app_sources = [
  files(run_command('find', '.', '-name', '*.c', check: true).stdout().split()),
  app_resources,
  compiled_schema,
]
app_dependencies = [engine, gtk, sourceview]
