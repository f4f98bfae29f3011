"""`scrapy inspect`: what the walk sees on a page, with no model."""
