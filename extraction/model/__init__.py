"""Models: hosted and embedded, behind one cache and meter."""
