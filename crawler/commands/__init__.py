"""The commands of `scrapy` in a checkout, and of `ochibo` anywhere."""
