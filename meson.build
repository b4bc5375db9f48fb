project('headroom', 'c',
  version: '0.2.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

app_id = 'io.github.headroom.Headroom'
prefix = get_option('prefix')
pkgdatadir = get_option('datadir') / 'headroom'

config = configuration_data()
config.set_quoted('HR_VERSION', meson.project_version())
config.set_quoted('HR_APP_ID', app_id)
config.set_quoted('HR_LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('HR_PKGDATADIR', prefix / pkgdatadir)
config.set_quoted('HR_RUNTIME_PREFIX', get_option('runtime_prefix'))
config.set_quoted('GETTEXT_PACKAGE', 'headroom')
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="headroom"',
  # Fused multiply-add would make results differ between processors.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wformat-security',
  language: 'c',
)

# The oldest versions that Headroom builds with are those of RHEL 9. The headers then warn of any
# newer call, and not of calls that were deprecated later. Pango is left out, since the headers of
# 1.56 do not compile when held to an older version.
oldest = {'GLIB': '2.68', 'JSON': '1.6'}
foreach library, version : oldest
  foreach bound : ['MIN_REQUIRED', 'MAX_ALLOWED']
    add_project_arguments('-D@0@_VERSION_@1@=@0@_VERSION_@2@'.format(
      library, bound, version.underscorify()), language: 'c')
  endforeach
endforeach

includes = include_directories('.', 'src')
gio = dependency('gio-2.0', version: '>= ' + oldest['GLIB'], include_type: 'system')
libm = cc.find_library('m', required: false)
libdl = cc.find_library('dl', required: false)
isal = dependency('libisal', required: false, include_type: 'system')
if not isal.found() # one of ISA-L's two ways to build installs nothing for pkg-config
  isal = cc.find_library('isal', has_headers: 'isa-l.h')
endif
libelf = dependency('libelf', include_type: 'system')
libstdcxx = cc.find_library('stdc++') # for the names of C++ functions and variables
hwloc = dependency('hwloc', version: '>= 2.1', include_type: 'system')
libxml = dependency('libxml-2.0', include_type: 'system')
json = dependency('json-glib-1.0', version: '>= ' + oldest['JSON'], include_type: 'system')
pangocairo = dependency('pangocairo', version: '>= 1.48', include_type: 'system')
fontconfig = dependency('fontconfig', include_type: 'system')
png = dependency('libpng', version: '>= 1.6', include_type: 'system')
gtk = dependency('gtk+-3.0', version: '>= 3.24', required: get_option('gui'),
                 include_type: 'system')
sourceview = dependency('gtksourceview-4', required: get_option('gui'), include_type: 'system')
gui = gtk.found() and sourceview.found()

pch = {}
foreach part : ['engine', 'app']
  header = meson.project_source_root() / '.ci/pch/@0@-pch.h'.format(part)
  pch += {part: get_option('precompile') ? header : []}
endforeach

subdir('curves')
subdir('resources')
subdir('data')
subdir('data/man')
subdir('data/completion')
subdir('po')
subdir('src')
if get_option('tests')
  subdir('tests')
endif

# The README is the manual's index, and its links need the same layout.
docdir = get_option('datadir') / 'doc/headroom'
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: docdir)
install_subdir('docs', install_dir: docdir)
