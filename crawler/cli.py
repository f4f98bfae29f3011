"""`ochibo`: Scrapy's command line with this project's settings, from any folder."""

import os


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    from scrapy.cmdline import execute

    execute()
