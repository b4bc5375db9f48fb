uses = [layer['base'], isal]
sources = files(
  'chunks.c',
  'find.c',
  'gzip.c',
  'header.c',
  'labels.c',
  'lines.c',
  'records.c',
  'rows.c',
  'scan.c',
  'separators.c',
  'spellings.c',
  'trace.c',
)
