"""The workbook's Coverage sheet: the verdict, and what it rests on."""

from harvest.summary import Listing, Summary
from outputs.sheet import Sheet

_LISTING_HEADER = ("Listing", "Found", "Stated total", "Pages", "Duplicates", "Screened out", "Stop")


def write_coverage(sheet: Sheet, summary: Summary) -> None:
    sheet.add(("Status", summary.status))
    sheet.add(("Records", summary.records))
    sheet.add(("Cells for review", summary.cells_for_review))
    sections: dict[tuple[str, ...], list[tuple[object, ...]]] = {
        ("Reasons",): [(reason,) for reason in summary.reasons],
        _LISTING_HEADER: [_listing_row(listing) for listing in summary.listings],
        ("Failures", "Reason"): [(failure.url, failure.reason) for failure in summary.failures],
        ("Warnings",): [(warning,) for warning in summary.warnings],
    }
    for header, rows in sections.items():
        if rows:
            sheet.add(())
            sheet.add_heading(header)
        for row in rows:
            sheet.add(row)


def _listing_row(listing: Listing) -> tuple[object, ...]:
    total: object = listing.stated_total
    if total is None:
        total = "not stated"
    elif listing.stated_total_exact is False:
        total = f"about {total}"
    counts = (listing.pages, listing.duplicates, listing.screened_out)
    return (listing.url, listing.found, total, *counts, str(listing.stop).replace("_", " "))
