"""How a list goes on: a module for each kind of paging. Nothing here fetches or changes a page."""

from crawler.paging.apis import advance
from crawler.paging.filters import drops_filter
from crawler.paging.indexes import Index, find_index
from crawler.paging.ranking import next_steps
from crawler.paging.scripted import ScriptControl, script_control, scroll_signs
from crawler.paging.search_forms import FormMismatch, ScriptedForm, submit_form
from crawler.paging.step import Step

__all__ = [
    "FormMismatch",
    "Index",
    "ScriptControl",
    "ScriptedForm",
    "Step",
    "advance",
    "drops_filter",
    "find_index",
    "next_steps",
    "script_control",
    "scroll_signs",
    "submit_form",
]
