"""The attributes that say who a person is. A letter does not suggest changing them, or give them as reasons unasked."""

import re

import pandas as pd

from lazypath.core.data.reading import Table
from lazypath.core.workspace import LetterWording

from .terms import Terms

# Whole words of a column's name.
_NAMES = re.compile(
    r"\b(sex|sexe|sexo|gender|geschlecht|male|female|transgender|sexual\w*|pregnan\w*|maternity"
    r"|race|racial|ethnic\w*|caste|hispanic|skin colou?r|religio\w*|faith|creed"
    r"|birth\w*|dob|born|senior|nationality|national origin|native country|country of origin|citizen\w*"
    r"|foreign (worker|national)|immigra\w*|marital\w*|married|marriage|spouse|widow\w*|divorced"
    r"|(personal|civil|family) status|disab\w*|handicap\w*)\b|性别|年龄|民族|种族|宗教|国籍|婚姻|残疾"
)
_AGE = re.compile(r"\b(age(group|band|range)?|âge|edad|alter|years old)\b")
# The age of one of these is nobody's own.
_THINGS = re.compile(
    r"\b(house|home|building|property|vehicle|car|account|credit|loan|policy|file|device|equipment|machine"
    r"|product|company|business|firm|invoice|debt)\b"
)
_VALUES = re.compile(r"\b(male|female|man|woman|husband|wife|married|divorced|widowed)\b")
_FIRST_ROWS, _MOST_VALUES = 1_000, 12


def personal_attributes(table: Table, wording: LetterWording, terms: Terms) -> list[str]:
    """Those that the wording marks, and those that look personal unless it says otherwise."""

    def is_personal(name: str) -> bool:
        stated = (wording.column(each).personal for each in (name, terms.column(name)))
        return next((each for each in stated if each is not None), looks_personal(table.frame[name]))

    return [name for name in table.frame if name != table.target and is_personal(name)]


def looks_personal(column: pd.Series) -> bool:
    name = words(column.name)
    if _NAMES.search(name) or (_AGE.search(name) and not _THINGS.search(name)):
        return True
    values = column.iloc[:_FIRST_ROWS].dropna().unique()
    return len(values) <= _MOST_VALUES and any(_VALUES.search(words(each)) for each in values)


def words(name: object) -> str:
    """MaritalStatus and marital_status as "marital status"."""
    return re.sub(r"[\W\d_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))).lower().strip()
