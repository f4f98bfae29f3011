"""From bytes to text that keeps its location."""
