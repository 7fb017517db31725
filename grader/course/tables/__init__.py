"""Tables as people save them: CSV, TSV or XLSX in, a header and rows of clean text out."""

from grader.course.tables.delimited import excerpt, with_cells
from grader.course.tables.reader import read_table
from grader.course.tables.table import Row, Table

__all__ = ["Row", "Table", "excerpt", "read_table", "with_cells"]
