app_sources = files(run_command('find', '.', '-name', '*.c', check: true).stdout().split())
app_dependencies = [engine, gtk, sourceview]

static_library('hr-app', app_sources, dependencies: app_dependencies)
