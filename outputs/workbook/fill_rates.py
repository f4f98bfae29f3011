"""The share of rows in which each field has a value, as a table and a chart."""

from typing import Any

from harvest.fields import required_columns
from outputs.result import Result
from outputs.words import headers
from outputs.workbook import summary_wording, wording
from outputs.workbook.book import Book
from outputs.workbook.looks import ACCENT, FONTS, INK
from outputs.workbook.page import Page

_HEADERS = ("Field", "Filled", "Empty", "Fill rate", "Required")
_RATE = 3
_PERCENT = "0.0%"
_CHART_WIDTH, _BAR_HEIGHT, _MARGINS = 780, 26, 60  # in pixels


def write_fill_rates(book: Book, page: Page, result: Result) -> None:
    language, summary, titles = book.language, result.summary, headers(result.job)
    required = set(required_columns(result.job.fields))
    page.row(wording.column_headers(_HEADERS, language), ["header", *["figure title"] * 4], padding=4)
    first, rates = page.grid.rows, []
    for path, title in titles.items():
        filled = summary.filled.get(path, 0)
        rates.append(_rate(filled, summary.records))
        values = [
            title,
            filled,
            summary.records - filled,
            rates[-1],
            wording.YES(language) * (path in required),
        ]
        page.row(values, ["body", *["figure"] * 4], ["", "#,##0", "#,##0", _PERCENT, ""])
    if not summary.records or not rates:
        return
    name, last = page.grid.name, page.grid.rows - 1
    series = {
        "name": summary_wording.FILL(language),
        "categories": [name, first, 0, last, 0],
        "values": [name, first, _RATE, last, _RATE],
        "categories_data": list(titles.values()),  # for viewers that do not calculate
        "values_data": rates,
    }
    height = _BAR_HEIGHT * len(rates) + _MARGINS
    options = {"description": summary_wording.FILL(language), "object_position": 2}
    page.space()
    page.grid.worksheet.insert_chart(page.grid.rows, 0, _chart(book, series, height), options)


def _rate(filled: int, records: int) -> float:
    """Rounded down, so that 100% means every row."""
    return filled * 1000 // records / 1000 if records else 0


def _chart(book: Book, series: dict[str, Any], height: int) -> Any:
    font = {"name": FONTS[book.language]["font_name"], "size": 9, "color": INK}
    nothing, faint = {"none": True}, {"color": "#E3E8E6"}
    labels = {"value": True, "num_format": _PERCENT, "font": font}
    chart = book.workbook.add_chart({"type": "bar"})
    chart.add_series(series | {"fill": {"color": ACCENT}, "gap": 60, "data_labels": labels})
    chart.set_y_axis({"reverse": True, "num_font": font, "line": faint, "major_tick_mark": "none"})
    # Room beyond 100% for the labels.
    chart.set_x_axis({"min": 0, "max": 1.1, "visible": False, "major_gridlines": {"visible": False}})
    chart.set_legend(nothing)
    chart.set_title(nothing)
    chart.set_chartarea({"border": nothing})
    chart.set_size({"width": _CHART_WIDTH, "height": height})
    return chart
