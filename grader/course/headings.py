"""The headings that we recognise for each kind of column."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """Without case, accents, spaces or punctuation: "Α.Μ." and "ΑΜ" are one heading."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", heading.casefold()))


def _keys(headings: str) -> frozenset[str]:
    return frozenset(map(heading_key, headings.split(",")))


STUDENT_NUMBER = _keys(
    "id, student id, student number, student no, id number, identifier, roster identifier, sid, user id,"
    "matriculation number, matrikelnummer, registration number, roll number, roll no,"
    "ΑΜ, AM, ΑΕΜ, αριθμός μητρώου, αρ. μητρώου, μητρώο, αναγνωριστικό, número de identificação"
)
SIS_ID = _keys("sis user id, sis id")
LOGIN = _keys("username, user, login, login id, sis login id, netid, όνομα χρήστη, όνομα χρήστη (username)")
GIT_LOGIN = _keys("github username, github user, github login, github handle, gitlab username")
EMAIL = _keys(
    "email, email address, mail, student email, ηλεκτρονικό ταχυδρομείο, διεύθυνση email, endereço de email"
)
STUDENT = _keys("student, φοιτητής")
FULL_NAME = _keys("full name, student name, ονοματεπώνυμο, πλήρες όνομα, nome completo")
NAME = _keys("name, όνομα")
FIRST_NAME = _keys("first name, first, given name, forename, vorname, prénom")
LAST_NAME = _keys("last name, last, surname, family name, επώνυμο, επίθετο, nachname")
REPO = _keys(
    "repo, repository, url, link, git, repo url, repository url, repo link, repository link, git url,"
    "git repo, git repository, clone url, github url, github link, github repo, github repository,"
    "github repo url, github repository url, gitlab url, gitlab repo, student repository url, αποθετήριο"
)
FOLDER = _keys("path, folder, repo path")
REF = _keys("ref, git ref, branch, tag, commit, sha, commit sha, commit hash, revision")
DEADLINE = _keys("deadline, extension, extended deadline, due, due date, προθεσμία, παράταση")
# Not "group", which is more often a tutorial's.
TEAM = _keys("team, team name, team id, group name, ομάδα")
MARKER = _keys("marker, grader, ta, teaching assistant, βαθμολογητής, διορθωτής")
# A Moodle worksheet has this column only if students submit in groups.
MOODLE_GROUP = _keys("group, grupo, gruppe, groupe, gruppo, groep, ομάδα, группы")
SCORE = _keys("score, mark, grade, points, override, new score, βαθμός, βαθμολογία")
REASON = _keys("reason, comment, comments, note, notes, why, αιτιολογία, λόγος, σχόλιο, σχόλια")

# The kinds of column that can play a role, best first. Two columns of one kind must agree.
Kinds = tuple[frozenset[str], ...]
IDS: Kinds = (STUDENT_NUMBER, SIS_ID, LOGIN, GIT_LOGIN, EMAIL, STUDENT)
