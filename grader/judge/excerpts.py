"""Short parts of a run's input and output, with the right output, for staff to read at the desk."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from msgspec import structs

from grader.api import Check, Failure, Run, Trial
from grader.judge.commands import command_line
from grader.judge.hidden import visible
from grader.judge.verdicts import Verdict, share_of
from grader.model.checks import STDERR, STDOUT, RightOutput
from grader.model.findings import Excerpt, Finding, Findings, RunExcerpt
from grader.plan.plan import Plan
from grader.reasons.snippets import binary_data
from grader.storage import to_json
from grader.text import one_line
from grader.text.binary import hex_rows, is_binary
from grader.text.differences import shared_length
from grader.text.long_text import LONGEST_LINE, LONGEST_TEXT, MOST_LINES, clipped, shortened
from grader.toolchains.language import Language

_LINES_BEFORE = 5
_MOST_FILES = 3
_MOST_COMPARED = 20_000  # lines that differ in a way that may be allowed
_ROOM = 30_000  # characters for one student, after which no further run is kept


def with_excerpts(
    result: Findings,
    plan: Plan,
    language: Language,
    verdicts: Mapping[str, Verdict],
    trials: Sequence[Trial],
) -> Findings:
    """Add a run to each check that lost points or waits. If there is none, keep the first case's run."""
    if not plan.for_staff:
        return result
    checks, room = {check.id: check for check in plan.assignment.checks}, _ROOM
    runs: dict[str, RunExcerpt] = {}
    waiting = {check for check, verdict in verdicts.items() if share_of(verdict) == "unjudged"}
    for each in sorted(result.checks, key=lambda each: each.check not in waiting):
        check, verdict = checks[each.check], verdicts[each.check]
        if room > 0 and (trial := _trial_behind(each, check, verdict, trials)):
            run = _run_excerpt(language, trial, check.right_outputs(trial.case))
            if run not in runs.values() or each.check not in waiting:
                runs[each.check], room = run, room - len(to_json(run))
    samples = (trial for trial in visible(trials) if not trial.case.harness)
    first = None if runs else max(samples, key=lambda trial: plan.is_sample(trial.case), default=None)
    return replace(
        result,
        checks=tuple(structs.replace(each, run=runs.get(each.check)) for each in result.checks),
        run=_run_excerpt(language, first, ()) if first else None,
    )


def _trial_behind(result: Finding, check: Check, verdict: Verdict, trials: Sequence[Trial]) -> Trial | None:
    if result.same_as or check.on_code:
        return None
    if isinstance(verdict, Failure) and verdict.trial:
        return verdict.trial
    its_trials = (each for each in trials if check.applies(each.case))
    return next(its_trials, None) if share_of(verdict) == "unjudged" else None


def _run_excerpt(language: Language, trial: Trial, right: Sequence[RightOutput]) -> RunExcerpt:
    case = language.program.adapt(trial.case)
    typed = "" if case.harness else case.stdin  # a harness's is in the command
    given = [*([(STDOUT, typed)] if typed else []), *islice(case.files.items(), _MOST_FILES)]
    return RunExcerpt(
        case=one_line(case.name),
        command=one_line(command_line(language, trial.case), LONGEST_TEXT),
        inputs=tuple(Excerpt(name, _shown(content)) for name, content in given),
        # What a harness prints differs from run to run, and the check's detail has what matters of it.
        outputs=() if case.harness else tuple(_outputs(trial, right)),
        errors="" if case.harness else _shown(trial.run.stderr),
        ending=_ending(trial.run),
        hidden=case.hidden,
    )


def _outputs(trial: Trial, right: Sequence[RightOutput]) -> Iterator[Excerpt]:
    written = {STDOUT: trial.run.stdout, **dict(sorted(trial.run.files.items()))}
    for each in right[:_MOST_FILES]:
        otherwise = trial.run.stderr if each.name == STDERR else trial.case.files.get(each.name)
        yield _beside(each, written.pop(each.name, otherwise))
    others = [(name, content) for name, content in written.items() if content or name != STDOUT]
    for name, content in others[: 1 + _MOST_FILES]:
        yield Excerpt(one_line(name), _shown(content))


def _beside(right: RightOutput, content: bytes | str | None) -> Excerpt:
    """The same lines and columns of both outputs, around the first difference that matters."""
    as_text = hex_rows if is_binary(right.content) else _text
    expected, actual = as_text(right.content), as_text(content or "")
    if right.heading:
        shown = None if content is None else shortened(actual)
        return Excerpt(right.name, shown, shortened(expected), heading=right.heading)
    sides = expected.split("\n"), actual.split("\n")
    pairs = enumerate(zip_longest(*sides, fillvalue=""))
    differing = list(islice(((place, pair) for place, pair in pairs if pair[0] != pair[1]), _MOST_COMPARED))
    wrong = (each for each in differing if not right.same(*each[1]))
    place, pair = next(wrong, differing[0] if differing else (0, ("", "")))
    start = max(0, place - _LINES_BEFORE) if max(len(expected), len(actual)) > LONGEST_TEXT else 0
    start = start if place - start < MOST_LINES - _LINES_BEFORE else place - _LINES_BEFORE
    shared = shared_length(*pair)
    column = shared - LONGEST_LINE // 4 if shared > LONGEST_LINE * 3 // 4 else 0
    cut = [[clipped(line, column) for line in lines[start : start + MOST_LINES]] for lines in sides]
    count = MOST_LINES
    while max(len("\n".join(lines[:count])) for lines in cut) > LONGEST_TEXT:
        count -= 1
    return Excerpt(
        right.name,
        None if content is None else "\n".join(cut[1][:count]),
        "\n".join(cut[0][:count]),
        first_line=start + 1,
        goes_on=max(map(len, sides)) > start + count,
    )


def _shown(content: bytes | str) -> str:
    is_dump = len(content) > LONGEST_LINE and is_binary(content)  # a little of it may show the fault
    return str(binary_data(content)) if is_dump else shortened(_text(content))


def _text(content: bytes | str) -> str:
    return content if isinstance(content, str) else content.decode(errors="surrogateescape")


def _ending(run: Run) -> str:
    if run.limit:
        return f"stopped at the {run.limit.replace('-', ' ')}"
    if run.exit_code < 0:
        return f"ended by signal {-run.exit_code}"
    return f"exit status {run.exit_code}"
