uses = [layer['plot']]
sources = files(
  'cells.c',
  'contents.c',
  'dashboard.c',
  'html.c',
  'markup.c',
  'pages.c',
  'pdf-table.c',
  'pdf.c',
  'report.c',
  'saved-analysis.c',
  'scope.c',
  'table-format.c',
  'text.c',
)
sources += report_resources
