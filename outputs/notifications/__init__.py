"""Telling people of changes, trouble and due dates, once for each event and target."""
