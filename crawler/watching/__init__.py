"""The live view's own process: a small server, and the page that polls it."""
