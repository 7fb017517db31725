"""Results built by hand, for an assignment that does not exist."""

from dataclasses import replace

from grader.model.findings import Figure
from grader.model.results import CheckResult, Override, Results, StudentResult

FIGURE = Figure(
    caption="Two boxes.",
    svg="<svg xmlns='http://www.w3.org/2000/svg' width='640' height='40'><rect width='9' height='9'/></svg>",
    text="┌─┬─┐\n│a│b│\n└─┴─┘",
)
COMMAND = "python count.py " + " ".join(f"chapter-{number}.txt" for number in range(12))

RUNS = CheckResult("runs", "pass", 10, 10, title="It runs")
WORDS = CheckResult(
    "words",
    "fail",
    0,
    60,
    cause="wrong-output",
    message="It counted 3 words of 4.",
    hint="Split on any blank.",
    command=COMMAND,
    title="It counts words",
    detail="expected 4\n     got 3",
    file="src/count.py",
    line=7,
    figure=FIGURE,
)
LINES = CheckResult("lines", "fail", 0, 10, "crash", "It crashed.", detail=WORDS.detail, figure=FIGURE)
SKIPPED = tuple(CheckResult(name, "skip", 0, 10, message="Too little output.") for name in ("empty", "greek"))
STYLE = CheckResult("style", "pass", 0, 0, message="Not the reference's bytes.", detail="line 2 differs")
CHECKS = (RUNS, WORDS, LINES, *SKIPPED, STYLE)

FAILING = StudentResult(
    "s01",
    "Sample One",
    commit="c0ffee" * 6,
    score=10,
    auto_score=10,
    max_score=100,
    checks=CHECKS,
    review=("The same program as s02.",),
    notes=("Graded at the deadline.",),
)
PERFECT = StudentResult(
    "s02",
    "Δείγμα Ένα",
    score=100,
    auto_score=100,
    max_score=100,
    checks=tuple(CheckResult(check.id, "pass", check.max_points, check.max_points) for check in CHECKS),
    figure=FIGURE,
)
UNREACHED = StudentResult(
    "s03",
    "Sample Three",
    status="unreachable",
    cause="password",
    message="It asks for a password.",
    max_score=100,
)
OVERRIDDEN = replace(
    FAILING,
    id="s10",
    name="Sample Ten",
    score=9.5,
    auto_score=20,
    late_penalty=2,
    override=Override(9.5, "Agreed at the oral."),
    review=(),
    checks=(RUNS, WORDS),
)
CLASS = Results(
    "wordcount",
    "bubblewrap",
    {"seed": 42, "limits": {"cpu": 5}},
    (FAILING, PERFECT, UNREACHED, OVERRIDDEN),
    former_students=(replace(PERFECT, id="s99", name="Sample Former"),),
)

MARKUP = "\"'></pre><script>alert(1)</script><img src=x onerror=alert(2)>[bold red]:smile:{{ 7*7 }}"
NASTY = f"={MARKUP}\x1b[2J\x00\u202e\udcff]]>\r\n::error::forged\n##[error]forged\n```\n# forged | cell %0A"
_SCRIPTED = "<svg xmlns='http://www.w3.org/2000/svg' onload='alert(3)'><script>alert(4)</script></svg>"
_NASTY_CHECK = CheckResult(NASTY, "fail", 0, 1, *[NASTY] * 7, line=1, figure=Figure(NASTY, _SCRIPTED, NASTY))
HOSTILE = StudentResult(
    *(f"../{NASTY}", NASTY, NASTY, NASTY, "graded", NASTY, NASTY),
    score=1,
    max_score=2,
    override=Override(1, NASTY),
    review=(NASTY,),
    notes=(NASTY,),
    program=NASTY,
    checks=(_NASTY_CHECK, CheckResult("other", "skip", 0, 1, message=NASTY), CheckResult("new", NASTY, 0, 0)),
    figure=Figure(NASTY, NASTY, NASTY),
)
HOSTILE_CLASS = Results(
    NASTY, NASTY, {NASTY: {NASTY: [NASTY]}}, (HOSTILE, replace(HOSTILE, id="x", score=None))
)


def has_control_characters(text):
    return any(character in text for character in "\x1b\x00\r\u202e\udcff")
