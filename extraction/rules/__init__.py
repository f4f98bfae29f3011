"""Rules derived from the model's readings, which answer only for pages that show nothing new."""
