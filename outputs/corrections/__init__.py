"""Taking in an analyst's corrections, and laying them over the records of a run."""
