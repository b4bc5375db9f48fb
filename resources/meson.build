report_resources = []
