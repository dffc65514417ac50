"""Progress and work as a page keeps them, in `static/progress.js` and `work.js`."""

from collections.abc import Callable, Sequence

from mixteach.exercises.records import Draft


class BrowserStore:
    """A worker cannot reach the browser's storage, so it is sent a copy of the lines."""

    place = "in this browser, on this device"

    def __init__(self, save: Callable[[Sequence[str]], None]) -> None:
        self.lines: list[str] = []
        self.blocked = False
        self._save = save

    def read(self) -> list[str]:
        return self.lines

    def append(self, lines: Sequence[str]) -> None:
        self.lines += lines
        self._save(lines)
        if self.blocked:
            raise OSError("this browser's storage is blocked or full. Marking still works.")


class BrowserDesk:
    """The page sends the drafts whenever they have changed, and merges those restored."""

    def __init__(self, restore: Callable[[Sequence[Draft]], None]) -> None:
        self.drafts: Sequence[Draft] = ()
        self._restore = restore

    def restore(self, drafts: Sequence[Draft]) -> None:
        self._restore(drafts)
