uses = [layer['plot'], layer['import']]
sources = files(
  'caption.c',
  'cells.c',
  'contents.c',
  'dashboard.c',
  'features.c',
  'front.c',
  'html.c',
  'markup.c',
  'pages.c',
  'pdf-table.c',
  'pdf.c',
  'report.c',
  'saved-analysis.c',
  'table-format.c',
  'text.c',
)
sources += report_resources
