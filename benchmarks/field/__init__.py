"""Ochibo, a spider written by hand and other scraping tools, on one site with one stand-in model."""
