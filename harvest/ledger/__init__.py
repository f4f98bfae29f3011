"""One database per job: the resume state, the cache and the audit trail."""

from harvest.ledger.ledger import Ledger

__all__ = ["Ledger"]
