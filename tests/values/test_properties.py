import json
from datetime import date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.values import Context, Parsed, Unparsable, parse_value
from harvest.fields import fields_of

NODES = {name: {"format": name} for name in ("date", "date-time", "time", "uri", "email")}
NODES |= {name: {"type": name} for name in ("integer", "number", "boolean")}
FIELDS = {field.kind: field for field in fields_of({"properties": NODES})}
READERS = {"date": date.fromisoformat, "datetime": datetime.fromisoformat, "time": time.fromisoformat}
PIECES = (
    "0 1 12 25 31 99 2026 0000 9999 000 . , / - ~ : ( ) + % $ ▲ @ "
    "年 月 日 時 分 末 元 令和 r 万 億 千 十 〇 円 午後 "
    "may pm utc t e m to www. http:// 分の ½ ٣"
).split()
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@seeded
@given(st.lists(st.sampled_from([*PIECES, " "]), max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_valid_value_or_a_reason(text):
    for kind, field in FIELDS.items():
        try:
            value = parse_value(text, field, Context()).value
        except Unparsable as reason:
            assert str(reason)
        else:
            json.dumps(value, allow_nan=False)
            READERS.get(kind, str)(value)


@seeded
@given(st.dates(date(2019, 5, 1), date(2099, 12, 31)))
def test_a_date_survives_every_spelling(day):
    era = day.year - 2018
    for text in (
        f"{day:%A %d %B %Y}",
        f"{day:%b %d, %Y}",
        f"令和{era}年{day.month}月{day.day}日",
        f"R{era}.{day:%m.%d}",
    ):
        assert parse_value(text, FIELDS["date"], Context()) == Parsed(day.isoformat())


@seeded
@given(st.integers(0, 10**12 - 1))
def test_an_amount_survives_every_spelling(amount):
    groups = zip((amount // 10**8, amount // 10**4 % 10**4, amount % 10**4), ("億", "万", ""), strict=True)
    japanese = "".join(f"{group:,}{unit}" for group, unit in groups if group) or "0"
    for text in (f"${amount:,}.00", f"{amount:,}".replace(",", " "), f"{japanese}円"):
        assert parse_value(text, FIELDS["integer"], Context()) == Parsed(amount)


@pytest.mark.parametrize("kind", FIELDS)
def test_a_passage_is_refused_unread(kind):
    with pytest.raises(Unparsable, match="too many"):
        parse_value("1," * 100_000, FIELDS[kind], Context())
