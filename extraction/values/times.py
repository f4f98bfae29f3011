"""Times of day in folded text."""

import re
from dataclasses import dataclass, replace

_ZONES = {
    "+00:00": "z utc gmt",
    "+09:00": "jst kst 日本時間 日本標準時",
    "+08:00": "sgt hkt awst",
    "+10:00": "aest",
    "+11:00": "aedt",
    "+01:00": "cet bst",
    "+02:00": "cest eet",
    "+03:00": "eest",
    "-04:00": "edt",
    "-05:00": "est cdt",
    "-06:00": "mdt",
    "-07:00": "mst pdt",
    "-08:00": "pst",
    "-12:00": "aoe",
    "": "et ct mt pt cst ist eastern central mountain pacific",  # the offset depends on the place or season
}
_OFFSET_OF_ZONE = {name: offset for offset, names in _ZONES.items() for name in names.split()}
_MERIDIEM = r"[ap]\.?\ ?m(?![a-z])\.?"
_TIME = re.compile(
    rf"""(?:(?P<before>午前|午後|夕方|(?<!深)夜|(?<![a-z])[ap]m(?=\ ?\d\d?[:時]))\ ?)?
    (?<![\d:])(?P<hour>\d\d?)
    (?: :(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d{{1,9}})?)?(?!\d)
      | \ ?時(?!間)(?:\ ?(?P<kanji_minute>\d\d?)(?:\ ?分|(?<=時\d\d)(?![\d年月/]))
          (?:\ ?(?P<kanji_second>\d\d?)秒)?|(?P<half>半))?
      | (?:\.(?P<dotted_minute>\d\d))?
        (?=\ ?(?:{_MERIDIEM}|uhr|noon|midnight|o'clock)|(?:(?<=\ \d)|(?<=\ 1[012]))\ ?-\ ?\d\d?\ ?{_MERIDIEM})
      | h(?P<french_minute>\d\d)?(?![a-z\d])
    )(?:\ ?(?P<after>{_MERIDIEM}|noon|midnight))?
    | (?P<word>正午|(?<![a-z])(?:noon|midday|midnight)(?![a-z]))""",
    re.VERBOSE,
)
_ZONE = re.compile(
    rf"(?:(?: ?まで)?,? ?\(?(?P<name>{'|'.join(_OFFSET_OF_ZONE)})(?![a-z]))?"
    r"(?:(?P<gap> ?)(?P<sign>[+-])(?P<hours>[01]?\d)(?P<minutes>:?[0-5]\d)?(?![\d:/.時-]))?"
)
_MAY_HOLD_A_TIME = re.compile(r"[:時午]|\d ?(?:[ap]\.? ?m|h|uhr|o')|noon|mid")
_LATEST_HOUR = 29  # Japanese schedules count on past midnight: 25:00 is one in the morning


@dataclass(frozen=True)
class Clock:
    start: int
    end: int
    seconds: int  # since the day began; may run into the next day
    fraction: str = ""
    offset: str = ""
    meridiem: str = ""  # "a" or "p", if it was written
    doubt: str | None = None

    def __str__(self) -> str:
        minutes, seconds = divmod(self.seconds % 86400, 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{self.fraction}{self.offset}"


def find_times(text: str) -> list[Clock]:
    if not _MAY_HOLD_A_TIME.search(text):
        return []
    text = " " + text  # lets the pattern look behind the first character
    clocks: list[Clock] = []
    position = 0
    while match := _TIME.search(text, position):
        position = match.end()
        if clock := _clock(match):
            clock = _with_zone(clock, match)
            position = clock.end
            clocks.append(replace(clock, start=clock.start - 1, end=clock.end - 1))
    return _sharing(*clocks) if len(clocks) == 2 else clocks


def _clock(match: re.Match[str]) -> Clock | None:
    said = match["word"] or match["before"] or match["after"] or ""
    if said == "midnight":
        return Clock(*match.span(), 86400, doubt="midnight was read as the end of the day")
    if match["word"]:
        return Clock(*match.span(), 12 * 3600, meridiem="p")
    hour = int(match["hour"])
    minutes = match["minute"] or match["kanji_minute"] or match["dotted_minute"] or match["french_minute"]
    minute = 30 if match["half"] else int(minutes or 0)
    second = int(match["second"] or match["kanji_second"] or 0)
    if hour > _LATEST_HOUR or minute > 59 or second > 59:
        return None
    meridiem = "a" if said.startswith(("a", "午前")) else "p" if said else ""
    if said == "夜" and not 5 <= hour <= 11:
        meridiem, hour = "", hour + 12 * (hour == 12)  # the small hours
    doubt = None
    if said == "午前" and hour == 12:
        doubt = "午前12時 was read as noon, but may mean midnight"
    elif meridiem and hour <= 12:
        hour = hour % 12 + (12 if meridiem == "p" else 0)
    seconds = hour * 3600 + minute * 60 + second
    return Clock(*match.span(), seconds, match["fraction"] or "", meridiem=meridiem, doubt=doubt)


def _with_zone(clock: Clock, time: re.Match[str]) -> Clock:
    zone = _ZONE.match(time.string, clock.end)
    assert zone  # every part is optional
    name = zone["name"]
    if zone["sign"] and _is_offset(zone, time):
        offset = f"{zone['sign']}{int(zone['hours']):02}:{int((zone['minutes'] or '0').lstrip(':')):02}"
        return replace(clock, end=zone.end(), offset=offset)
    if not name:
        return replace(clock, offset="+09:00") if "日本時間" in time.string else clock
    offset = _OFFSET_OF_ZONE[name]
    doubt = None if offset else f"the time zone {name.upper()} has no single offset, and was left out"
    return replace(clock, end=zone.end("name"), offset=offset, doubt=clock.doubt or doubt)


def _is_offset(zone: re.Match[str], time: re.Match[str]) -> bool:
    """Tells 10:00:00-05:00 from the range 10:00-12:00."""
    if zone["name"]:
        return zone["name"] in ("utc", "gmt") and not (zone["gap"] and zone["sign"] == "-")
    is_iso = time["second"] or time.string[time.start() - 1] == "t"
    return bool(zone["sign"] == "+" or is_iso or (zone["gap"] and len(zone["minutes"] or "") == 2))


def _sharing(first: Clock, last: Clock) -> list[Clock]:
    """A range says its half of the day and its zone once: 1-5 pm JST, 午後1時~5時."""
    half_day = 12 * 3600
    if last.start - first.end <= len(" until "):
        if last.meridiem == "p" and not first.meridiem and first.seconds + half_day <= last.seconds:
            first = replace(first, seconds=first.seconds + half_day)
        elif first.meridiem and not last.meridiem and last.seconds < first.seconds < last.seconds + half_day:
            last = replace(last, seconds=last.seconds + half_day)
    return [replace(first, offset=first.offset or last.offset), last]
