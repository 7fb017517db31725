"""Files for the readers to read."""

import openpyxl


def write(folder, content, encoding="utf-8", name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def workbook(folder, rows, formats=None, edit=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    if edit:
        edit(book)
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"
