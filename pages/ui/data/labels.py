"""The reading options as the app calls them, in its controls and in the reader's messages alike."""

import re

LABELS = {
    "target": "Column to predict",
    "id_column": "Column that identifies a row",
    "ignore": "Columns to ignore",
    "keep": "Use",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "header_row": "Header row",
    "sheet": "Sheet",
    "types": "Type",
    "gap_markers": "Gap markers",
    "day_first": "Order in dates",
    "merge_spellings": "Merge spellings",
    "cut_target": "Change the classes",
    "merge_classes": "Change the classes",
    "drop_classes": "Change the classes",
    "max_megabytes": "Most megabytes",
    "max_rows": "Most rows",
    "max_columns": "Most columns",
    "max_cells": "Most cells",
    "max_classes": "Most classes",
}
_OPTION = re.compile(rf"the option ({'|'.join(LABELS)}) \(--[a-z-]+\)")


def with_labels(message: str) -> str:
    return _OPTION.sub(lambda found: f"“{LABELS[found[1]]}”", message)
