"""`export`: a stored run's outputs, written again."""
