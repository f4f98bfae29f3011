"""How a list goes on: a module for each kind of paging."""
