"""Ends the cells and items that a page left open, as a browser would and libxml2 does not."""

from lxml import etree
from lxml.html import HtmlElement

# After `<td><font>one<td>two`, libxml2 puts the second cell inside the first.
_OUT_OF_PLACE = etree.XPath(
    "descendant::td[not(parent::tr)] | descendant::th[not(parent::tr)]"
    " | descendant::tr[not(parent::tbody or parent::table)] | descendant::li[not(parent::ul)]"
    " | descendant::dt[not(parent::dl)] | descendant::dd[not(parent::dl)]"
)
_CELLS, _TERMS = ("td", "th"), ("dt", "dd")
# For each tag: what it ends, and the containers that shield an outer one from it.
_ENDS = {
    "td": (_CELLS, ("tr", "table")),
    "th": (_CELLS, ("tr", "table")),
    "tr": (("tr",), ("table",)),
    "li": (("li",), ("ul", "ol", "menu", "dl", "table", "section", "nav", "article")),
    "dt": (_TERMS, ("dl", "table")),
    "dd": (_TERMS, ("dl", "table")),
}


def unnest(root: HtmlElement) -> None:
    for element in _OUT_OF_PLACE(root):
        ended, shields = _ENDS[element.tag]
        unclosed = next(element.iterancestors(*ended, *shields), None)
        if unclosed is not None and unclosed.tag in ended:
            for moved in reversed([element, *element.itersiblings()]):
                unclosed.addnext(moved)
