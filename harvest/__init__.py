"""The shared nouns (job, field, record, summary) and the ledger."""
