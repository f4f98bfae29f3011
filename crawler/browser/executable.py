"""Finding an installed Chromium, and saying how to get one."""

import shutil
from pathlib import Path

_INSTALL = (
    "Install Chromium (`apt install chromium`, or `playwright install chromium`), "
    "or name its program in the setting OCHIBO_BROWSER_PATH"
)
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


class NoBrowser(Exception):
    def __init__(self, why: str) -> None:
        super().__init__(f"it needs a browser, and {why}. {_INSTALL}")


def find_chromium(named: str | None) -> str | None:
    """None leaves the choice to Playwright, which may have its own."""
    if not named:
        return next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if found := shutil.which(Path(named).expanduser()):
        return found
    raise NoBrowser(f"there is no program at {named}")
