"""What a page lists: its record blocks and its stated total."""
