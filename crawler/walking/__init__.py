"""Walking one start entry to its end. The walk fetches and reads only through its `Host`."""
