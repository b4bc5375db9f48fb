report_resources = gnome.compile_resources('report-assets', 'report/report.gresource.xml',
  source_dir: 'report', c_name: 'hr_report_assets', extra_args: '--manual-register')
