"""The HTML pages. Each is one file that asks nothing of a server or the network."""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.marks.arithmetic import TERM_MAXIMUM
from grader.model.findings import Figure
from grader.model.results import Results, StudentResult
from grader.reasons import language, say
from grader.reports import outline, overview, wording
from grader.reports.similar import ShownPair
from grader.reports.term import TermMarks
from grader.text import counted, file_stems, folded, printable


def student_page(result: StudentResult, assignment: str) -> str:
    explanations = outline.explanations(result)
    anchors = {each.check.id: f"check-{number}" for number, each in enumerate(explanations, 1)}
    anchors |= {check.id: anchors[check.same_as] for check in result.checks if check.same_as in anchors}
    template = _TEMPLATES.get_template("student.html")
    return template.render(student=result, assignment=assignment, explanations=explanations, anchors=anchors)


def index_page(results: Results, desk_command: str = "grade review") -> str:
    spread, mistakes = overview.spread(results.students), overview.mistakes(results.students)
    totals = overview.check_totals(results.students)
    return _TEMPLATES.get_template("index.html").render(
        results=results,
        links=_links(results.former_students, "former") | _links(results.students, "feedback"),
        desk_command=desk_command,
        spread=spread,
        mistakes=mistakes,
        totals=totals,
        causes={student.id: overview.causes(student) for student in results.students},
        unscored=overview.reasons_for_no_score(results.students),
        to_look_at=sum(map(overview.needs_a_look, results.students)),
        reasons=overview.reasons_to_look(results.students),
        groups=_groups(results, spread, mistakes, totals),
        decided={student.id: wording.decided(student) for student in results.students},
        **_table_script(),
    )


def _around(code: str, name: str, markup: Markup) -> Markup:
    """A sentence with markup in place of its one value."""
    return markup.join(say(code, **{name: "\0"}).split("\0"))


def term_page(term: TermMarks, desk_command: str = "grade review") -> str:
    spreads = {column.name: overview.spread(list(column.students.values())) for column in term.columns}
    template = _TEMPLATES.get_template("term.html")
    return template.render(
        term=term,
        links={column.name: _links(list(column.students.values()), "feedback") for column in term.columns},
        spreads=spreads,
        maximum=TERM_MAXIMUM,
        desk_command=desk_command,
        **_table_script(),
    )


def similar_page(assignment: str, pairs: Sequence[ShownPair]) -> str:
    return _TEMPLATES.get_template("similar.html").render(assignment=assignment, pairs=pairs)


def _table_script() -> dict[str, str]:
    script = _asset("index.js")
    return {
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


def _groups(
    results: Results,
    spread: overview.Spread | None,
    mistakes: list[overview.Mistake],
    totals: list[overview.CheckTotal],
) -> dict[str, list[str]]:
    """For each student's id, the values of the table's filter that select them."""
    groups = defaultdict(list)
    for student in results.students:
        if student.score is None:
            groups[student.id].append("unscored")
        if spread and (band := spread.band_of(student)) is not None:
            groups[student.id].append(f"band-{band}")
        if overview.needs_a_look(student):
            groups[student.id].append("look")
    failing = [(each.key, each.students) for each in mistakes] + [(each.id, each.failed) for each in totals]
    for key, students in failing:
        for student in students:
            groups[student.id].append(_group(key))
    return groups


def _group(key: object) -> str:
    """A filter's value. The page's address keeps it, so it must mean the same after a regrade."""
    return hashlib.sha256(ascii(key).encode()).hexdigest()[:8]


def visible(value: object) -> object:
    """Applied to all that a template prints: escaping alone lets direction overrides through."""
    return printable(value) if type(value) is str else value


def with_code(text: str) -> Markup:
    """What a sentence has between backticks is set as code."""
    parts = re.split(r"`([^`\n]+)`", printable(text))
    return Markup().join(
        Markup("<code>%s</code>") % part if place % 2 else part for place, part in enumerate(parts)
    )


@cache
def _asset(name: str) -> Markup:
    return Markup((files("grader.reports") / "templates" / name).read_text(encoding="utf-8"))


def image_source(figure: Figure) -> Markup:
    """An SVG that is the source of an `img` can neither run script nor fetch anything."""
    encoded = base64.b64encode(figure.svg.encode(errors="replace")).decode()
    return Markup(f"data:image/svg+xml;base64,{encoded}")


def _links(students: Sequence[StudentResult], folder: str) -> dict[str, str]:
    """By id, the address of their page."""
    stems = file_stems([student.id for student in students])
    return {id: f"{folder}/{quote(stem)}.html" for id, stem in stems.items()}


def _setting(value: object) -> str:
    match value:
        case Mapping() if value:
            parts = ((key, _setting(each), isinstance(each, Mapping)) for key, each in value.items())
            return ", ".join(f"{key} ({text})" if nested else f"{key} {text}" for key, text, nested in parts)
        case list() | tuple() if value:
            return ", ".join(map(_setting, value))
        case bool():
            return "yes" if value else "no"
        case None | Mapping() | list() | tuple():
            return "none"
        case _:
            return str(value)


_TEMPLATES = Environment(
    loader=PackageLoader("grader.reports"),
    autoescape=True,
    finalize=visible,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {"wording": wording, "outline": outline, "counted": counted, "asset": _asset}
_TEMPLATES.globals |= {"say": say, "language": language, "around": _around}
_TEMPLATES.filters |= {"points": wording.points, "image": image_source, "setting": _setting}
_TEMPLATES.filters |= {"group": _group, "folded": folded, "with_code": with_code}
