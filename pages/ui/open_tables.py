"""The tables of one visit. Each is known by a key of its own, because names repeat."""

from collections import Counter
from dataclasses import replace
from itertools import count

from lazypath.core.data.names import distinct_names
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Source
from lazypath.core.workspace.history import TableHistory, Work

# Where a table came from, which is the start of its key. A sample's key is its name.
FILE, WORKSPACE, LESSON = "file:", "workspace:", "lesson:"
LAUNCHED = "0"  # the mark of the file that the server was started on


def table_key(source: Source) -> str:
    """What tells a table from every other of this visit. It stays the same when the table is read another way."""
    return source.identity or source.name


def from_lesson(source: Source) -> bool:
    return source.identity.startswith(LESSON)


class OpenTables:
    """A `TableHistory` for each key, and the marks by which addresses name the tables.

    A mark is a sample's name or a number. An edited copy takes over the marks of its original, so that the pages
    in the browser's history show the edits too.
    """

    def __init__(self) -> None:
        self.histories: dict[str, TableHistory] = {}  # the latest last
        self.marks = {name: name for name in SAMPLES}
        self._keys_given: Counter[str] = Counter()
        self._first_work: dict[str, Work] = {}

    def new_key(self, name: str, origin: str = FILE) -> str:
        """One that no table of this visit has had."""
        self._keys_given[origin + name] += 1
        number = self._keys_given[origin + name]
        return origin + name if number == 1 else f"{origin}{name}/{number}"

    def as_new(self, source: Source, origin: str = FILE) -> Source:
        return replace(source, identity=self.new_key(source.name, origin))

    def untouched(self, case: Case) -> Case | None:
        """An own table that is still exactly this case, as after the first half of a double click."""
        return next((each for each in self.own().values() if each == case), None)

    def own(self) -> dict[str, Case]:
        """All but the samples themselves, as they were left."""
        return {key: each.case for key, each in self.histories.items() if key not in SAMPLES}

    def titles(self) -> dict[str, str]:
        """Those of `own`, in alphabetical order. Of two equal ones, the later gets a number."""
        own = self.own()
        keys = [key for key in self._first_work if key in own]
        titles = distinct_names(_title(own[key].source) for key in keys)
        return dict(sorted(zip(keys, titles, strict=True), key=lambda pair: pair[1]))

    def keep(self, history: TableHistory) -> None:
        """As the latest. A lesson's table that was left with no work in it is closed."""
        source = history.case.source
        key = table_key(source)
        if key not in self._first_work:
            original = self.histories.get(table_key(source.original)) if source.original else None
            self._first_work[key] = (original or history).work
            if source.original:
                self._pass_marks(table_key(source.original), key)
        for other, each in list(self.histories.items()):
            if other == key or (from_lesson(each.case.source) and each.work == self._first_work[other]):
                del self.histories[other]
        self.histories[key] = history

    def original_has_own_work(self, edited: Source) -> bool:
        """Whether the visitor went back to the original of this copy, and worked on there."""
        key = table_key(edited)
        file = edited.original or edited
        original = self.histories.get(table_key(file))
        # A workbook keeps the choices for each of its sheets.
        if original is None or original.case.source.options.sheet not in (None, file.options.sheet):
            return False
        return original.work not in (self._first_work[key], self.histories[key].work)

    def has_lessons_costs(self, source: Source) -> bool:
        key = table_key(source)
        return from_lesson(source) and self.histories[key].costs == self._first_work[key].costs

    def close_in_favour_of(self, key: str, successor: str) -> None:
        del self.histories[key]
        self._pass_marks(key, successor)

    def mark(self, key: str) -> str:
        """The table's mark. It gets the next free number if it has none."""
        for mark, marked in self.marks.items():
            # An edited sample keeps the name for earlier addresses, but a new one must not pass for the sample.
            if marked == key and (mark == key or mark.isdecimal()):
                return mark
        mark = next(str(number) for number in count(1) if str(number) not in self.marks)
        self.marks[mark] = key
        return mark

    def _pass_marks(self, old: str, new: str) -> None:
        self.marks = {mark: new if key == old else key for mark, key in self.marks.items()}


def _title(source: Source) -> str:
    if source.sample is None:
        return source.title
    if from_lesson(source):
        return f"{source.title} (from a lesson)"
    if source.identity.startswith(WORKSPACE):
        return f"{source.title} (from a workspace)"
    return f"{source.title} (a copy)"
