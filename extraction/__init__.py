"""From a page to grounded, typed cells. Nothing here fetches a page."""
