"""The commands of `scrapy` in a checkout, and of `ochibo` anywhere."""

from crawler.interrupts import hide_their_traceback

hide_their_traceback()
