"""What the user sees while a harvest runs, and when it ends."""
