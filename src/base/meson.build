uses = [gio, libm]
sources = files(
  'arena.c',
  'columns.c',
  'common.c',
  'digits.c',
  'file-set.c',
  'interner.c',
  'list.c',
  'notices.c',
  'options.c',
  'order.c',
  'parallel.c',
  'progress.c',
  'sizes.c',
  'table.c',
  'text-file.c',
  'units.c',
)
