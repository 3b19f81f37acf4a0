"""The smallest .xls, .xlsb and .ods files of one sheet. Each cell is a row, a column and a number."""

import struct
import zipfile
from itertools import groupby

from tests.core.data.reading.support import AWKWARD, zipped

TABLE_CELLS = [(row, column, (row + 0.5, row % 2)[column]) for row in range(12) for column in range(2)]
_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def xls(cells):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def start(kind):
        return record(0x0809, struct.pack("<HH12x", 0x0600, kind))

    def book(sheet_offset):
        return start(5) + record(0x85, struct.pack("<I2xBx", sheet_offset, 4) + b"data") + record(0x0A)

    numbers = b"".join(record(0x0203, struct.pack("<HH2xd", *cell)) for cell in cells)
    return _compound_file(book(len(book(0))) + start(0x10) + numbers + record(0x0A))


def _compound_file(stream):
    """A header, a table of sectors, a directory, and eight sectors that hold the stream."""

    def entry(name, kind, child, first, size):
        spelled = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", spelled, len(spelled), kind, 1, _FREE, _FREE, child, first, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1")
    header += struct.pack("<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, _END, 0, _END, 0, 0)
    sectors = struct.pack("<10I", 0xFFFFFFFD, _END, *range(3, 10), _END)
    directory = entry("Root Entry", 5, 1, _END, 0) + entry("Workbook", 2, _FREE, 2, 4096)
    parts = header.ljust(512, b"\xff"), sectors.ljust(512, b"\xff"), directory.ljust(512, b"\0")
    return b"".join(parts) + stream.ljust(4096, b"\0")


def xlsb(cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = record(0x81) + record(0x94, bytes(16)) + record(0x91)
    for row, in_row in groupby(cells, key=lambda cell: cell[0]):
        sheet += record(0, struct.pack("<I13x", row))
        sheet += b"".join(record(5, struct.pack("<I4xd", *cell[1:])) for cell in in_row)
    link = '<Relationships><Relationship Id="{}" Type="{}" Target="{}"/></Relationships>'
    types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": link.format("r0", types + "officeDocument", "xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": link.format("r1", types + "worksheet", "worksheets/sheet1.bin"),
            "xl/workbook.bin": record(0x9C, bytes(8) + text("r1") + text("data"))
            + record(0x90)
            + record(0x84),
            "xl/worksheets/sheet1.bin": sheet + record(0x92) + record(0x82),
        }
    )


def ods(cells):
    cell = '<table:table-cell office:value-type="float" office:value="{2}"/>'
    rows = (
        f"<table:table-row>{''.join(cell.format(*each) for each in in_row)}</table:table-row>"
        for _, in_row in groupby(cells, key=lambda each: each[0])
    )
    with zipfile.ZipFile(AWKWARD / "stray_cell.ods") as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    old = parts["content.xml"]
    content = old[: old.index("<table:table-row")] + "".join(rows) + old[old.index("</table:table>") :]
    return zipped(parts | {"content.xml": content})
