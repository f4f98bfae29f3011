"""`ochibo`: Scrapy's command line with this project's settings, from any folder."""

import os

from crawler.interrupts import hide_their_traceback


def main() -> None:
    hide_their_traceback()
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    from scrapy.cmdline import execute

    execute()
