"""Scrapy's HTTP handler, made to check where it connects and how much it takes in.

It extends private classes of Scrapy and Twisted, which is why Scrapy's minor version is pinned.
"""
