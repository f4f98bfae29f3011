import pytest

from crawler.paging import drops_filter


@pytest.mark.parametrize(
    ("current", "following", "expected"),
    [
        ("?q=sea&page=2", "?page=3", True),
        ("?q=sea", "?q=&page=2", True),
        ("?cat=3", "?cat=4", True),
        ("?area=1&page=1", "?area=2&page=2", True),
        ("?tag=a&tag=b", "?tag=a&page=2", True),
        ("?size=large", "?page=2", True),
        ("?t=5", "?page=2", True),
        ("?type=2", "/page/2", True),
        ("?q=a+b&page=2", "?page=3&q=a%20b", False),
        ("?q=海", "?q=%E6%B5%B7&p=2", False),
        ("?tag[]=a", "?tag[0]=a&p=2", False),
        ("?q=&utm_source=x&PHPSESSID=1&_=17", "?page=2", False),
        ("?start=10&limit=10", "?start=20", False),
        ("?cursor=a", "?cursor=b", False),
        ("?at=25", "?at=50", False),
        ("?board=18.0", "?board=18.20", False),
        ("?tag=sea", "/tag/sea/page/2", False),
    ],
)
def test_only_a_lost_or_changed_filter_counts(current, following, expected):
    assert drops_filter(f"https://example.org/l{current}", f"https://example.org/l{following}") is expected
