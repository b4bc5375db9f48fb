uses = [layer['plot'], layer['import']]
sources = files(
  'caption.c',
  'cells.c',
  'contents.c',
  'dashboard.c',
  'features.c',
  'front.c',
  'html-body.c',
  'html.c',
  'json.c',
  'markup.c',
  'pages.c',
  'pdf-table.c',
  'pdf.c',
  'report.c',
  'saved-analysis.c',
  'sums-json.c',
  'table-format.c',
  'table-json.c',
  'text.c',
  'words.c',
)
sources += report_resources
