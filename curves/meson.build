platform_resources = []
