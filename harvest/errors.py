"""Errors whose message is for the user: it names the cause and the fix, and needs no traceback."""


class UserError(Exception):
    """The base of the errors that are shown as they are."""


class JobError(UserError):
    """The command or the job file is wrong. Nothing has been fetched."""


class SourceFailed(UserError):
    """A page or file could not be fetched or read."""


class LedgerError(UserError):
    """The ledger cannot be opened or written."""


class OutputError(UserError):
    """An output file cannot be written."""
