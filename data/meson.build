if not gui
  subdir_done()
endif

po_dir = meson.project_source_root() / 'po'
datadir = get_option('datadir')

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in', output: app_id + '.desktop', type: 'desktop', po_dir: po_dir,
  install: true, install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml', po_dir: po_dir,
  install: true, install_dir: datadir / 'metainfo',
)
mime_file = files(app_id + '.mime.xml')
install_data(mime_file, rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data('../resources/app/icons/scalable/apps' / app_id + '.svg',
             install_dir: datadir / 'icons/hicolor/scalable/apps')

# The program reads its own compiled copy of the schema, so no system cache has to be updated.
compiled_schema = custom_target('schema',
  input: app_id + '.gschema.xml', output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@',
            meson.current_source_dir()],
  build_by_default: true, install: true, install_dir: pkgdatadir,
)

# The desktop's caches of file types. A package, which installs with DESTDIR, updates them itself.
foreach name, folder : {'update-desktop-database': 'applications', 'update-mime-database': 'mime'}
  program = find_program(name, required: false)
  if program.found()
    meson.add_install_script('sh', '-c', '[ -n "$DESTDIR" ] || "$@"', 'sh', program,
                             prefix / datadir / folder)
  endif
endforeach

validators = [
  ['desktop-file', 'desktop-file-validate', [desktop_file]],
  ['appstream', 'appstreamcli', ['validate', '--no-net', metainfo_file]],
]
foreach validator : validators
  program = find_program(validator[1], required: false)
  if program.found()
    test(validator[0], program, args: validator[2], suite: 'data')
  endif
endforeach
