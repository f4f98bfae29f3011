"""Where to look for a missing value, and whether what is found there is this record's."""
