"""Trying a request again, as late as its site asks."""

from scrapy.downloadermiddlewares.retry import RetryMiddleware


class PatienceMiddleware(RetryMiddleware):
    pass
