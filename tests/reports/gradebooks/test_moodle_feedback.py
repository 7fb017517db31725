import pytest

from grader.errors import InputError
from grader.model.results import Results
from grader.reports.gradebooks.moodle import read_moodle
from grader.reports.gradebooks.moodle_feedback import feedback_zip


def test_no_zip_is_made_where_moodle_could_give_it_to_another_group(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 3,Sample One,-,A,,10.00\n"
    )
    worksheet = read_moodle(sheet, column=None, assignment="hw", encoding=None)
    with pytest.raises(InputError, match="submit in groups"):
        feedback_zip(worksheet, Results("hw", "none"), tmp_path / "up.zip")
