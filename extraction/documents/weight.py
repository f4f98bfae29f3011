"""Roughly the bytes of memory that a document takes while it is read, with its keys and indexes."""

from extraction.documents.document import Document

_PER_PASSAGE, _PER_CHARACTER = 800, 4


def weight_of(document: Document) -> int:
    passages = document.passages
    return _PER_PASSAGE * len(passages) + _PER_CHARACTER * sum([len(each.text) for each in passages])
