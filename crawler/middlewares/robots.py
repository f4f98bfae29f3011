"""robots.txt, with its `Crawl-delay`."""

from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware


class RobotsMiddleware(RobotsTxtMiddleware):
    pass
