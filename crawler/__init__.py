"""The Scrapy project: it finds lists and walks them, with no model."""
