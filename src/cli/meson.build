uses = [layer['report'], layer['paraver'], layer['sample'], layer['collect']]
sources = files(
  'call.c',
  'cmd-compare.c',
  'cmd-convert.c',
  'cmd-flow.c',
  'cmd-info.c',
  'cmd-platforms.c',
  'cmd-plot.c',
  'cmd-predict.c',
  'cmd-report.c',
  'cmd-sample.c',
  'cmd-show.c',
  'command.c',
  'conversion.c',
  'launch.c',
  'open.c',
  'terminal.c',
)
