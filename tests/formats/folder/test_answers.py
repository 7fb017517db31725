"""The keys that say what is compared, from the file to the mark, in the course's grader and in the kit."""

import pytest

from grader.errors import InputError
from grader.formats.comparisons.near_misses import DEBUGGING, PROMPT, UNSEEN
from grader.storage import to_json
from tests.formats.folder.folders import DOUBLE, HEAD, case, causes, graded, plan_for, write_assignment
from tests.git_support import write_files

BARE = HEAD.replace("reference", "#")
ASKS = 'print(2 * int(input("Number: ")))'


def kit_of(plan, folder):
    kit = plan_for(write_files(folder / "kit", plan.source.kit_files()) / "assignment")
    assert kit.cases == tuple(each for each in plan.cases if not each.hidden)
    return kit


@pytest.fixture(scope="module")
def double(tmp_path_factory):
    return plan_for(write_assignment(tmp_path_factory.mktemp("double"), HEAD + case("a", 21) + case("b", 4)))


@pytest.mark.parametrize(
    ("program", "review", "told"),
    [
        (ASKS, PROMPT, 'the prompt "Number: "'),
        ('print(2 * int(input("number ".title() * 1 + ": ")))', PROMPT, "the prompt"),
        ('n = int(input())\nprint("got", n)\nprint(2 * n)', DEBUGGING, 'such as "got 21"'),
        ("n = int(input())\nprint(n)\nprint(2 * n)", DEBUGGING, 'such as "21"'),
        ('n = int(input("n? "))\nprint(2 * n)\nprint([n])', DEBUGGING, 'such as "[21]"'),
        ('print(2 * int(input()), end="\\u200b\\n")', UNSEEN, "cannot be seen"),
        ('print(f"\\x1b[1m{2 * int(input())}\\x1b[0m")', UNSEEN, "cannot be seen"),
    ],
)
def test_a_near_miss_fails_with_its_cause_and_is_listed_once(double, program, review, told):
    result = graded(double, program)
    assert (result.score, len(result.review)) == (0, 1)
    assert str(review) in result.review[0]
    assert told in result.failures[0].message


@pytest.mark.parametrize(
    "program",
    [
        "",
        ASKS.replace("2 *", "3 *"),
        'print("got it")\nprint(3 * int(input()))',
        "print(-2 * int(input()))",
        "print(*range(100), sep='\\n')",
        "n = int(input())\nprint(2 * n)\nprint(2 * n + 1)",
    ],
)
def test_a_plain_failure_is_not_listed(double, program):
    result = graded(double, program)
    assert (result.score, result.review) == (0, ())


def test_how_lines_end_counts_only_where_the_assignment_says_so(tmp_path):
    cases = case("usual", 21) + case("exact", 21, 'compare = "exact"') + case("kept", 21, 'answer_file = "a"')
    plan = plan_for(write_assignment(tmp_path, HEAD + 'verbatim = ["a"]\n' + cases, {"a": "42\n"}))
    for each in (plan, kit_of(plan, tmp_path)):
        assert causes(graded(each, 'print(2 * int(input()), end=" ")')).keys() == {"exact", "kept"}


def test_a_near_miss_on_a_hidden_case_quotes_nothing(tmp_path):
    plan = plan_for(write_assignment(tmp_path, HEAD + case("a", 70707, "hidden = true")))
    result = graded(plan, 'n = int(input())\nprint("got", n)\nprint(2 * n)')
    assert str(DEBUGGING) in result.review[0]
    assert "70707" not in to_json(result)
    assert "141414" not in to_json(result)


@pytest.mark.parametrize("ignore", ['ignore = ["prompts"]', ""])
def test_the_references_prompts_are_ignored_too_but_not_its_labels(tmp_path, ignore):
    right = 'n = int(input("Number: "))\nprint("Twice:", 2 * n)'
    plan = plan_for(write_assignment(tmp_path, HEAD + case("a", 21, ignore), {"solution.py": right}))
    for prompt in ("", "Give me one "):
        result = graded(plan, right.replace("Number: ", prompt))
        assert (result.score, len(result.review)) == ((1, 0) if ignore else (0, 1))
    assert graded(plan, right.replace("Twice", "Half")).score == 0
    assert graded(kit_of(plan, tmp_path), right).score == 1


def test_the_references_own_output_passes_even_if_a_heading_looks_like_a_prompt(tmp_path):
    files = {"solution.py": 'print("Twice:")\nn = input()\nprint(2 * int(n))'}
    plan = plan_for(write_assignment(tmp_path, HEAD + case("a", 21, 'ignore = ["prompts"]'), files))
    assert graded(plan, 'n = input()\nprint("Twice:")\nprint(2 * int(n))').score == 1


def test_a_prompt_cannot_stand_in_for_part_of_an_answer(tmp_path):
    cases = case("a", 4, 'answer = "not prime"') + case("b", 5, 'answer = "prime"')
    plan = plan_for(write_assignment(tmp_path, f'{BARE}ignore = ["prompts"]\n{cases}'))
    hedge = 'input("not ")\nprint("prime")\n'
    assert [graded(plan, each).score for each in (hedge, hedge + 'if 0: print("not so")')] == [1, 1]


def test_a_message_before_a_second_try_is_part_of_the_answer(tmp_path):
    read = "n = int(input())"
    right = f'print("Δώσε αριθμό")\n{read}\nwhile n < 0:\n    print("Άκυρο")\n    {read}\nprint(n)'
    toml = f'{HEAD}ignore = ["prompts"]\n' + case("a", "-1\\n2") + case("b", 3)
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.py": right}))
    assert graded(plan, right.replace("Δώσε αριθμό", "Number please")).score == 2
    silent = graded(plan, right.replace('print("Άκυρο")', "pass"))
    assert (silent.score, str(PROMPT) in silent.review[0]) == (1, True)


def test_a_search_finds_nothing_in_a_prompt(tmp_path):
    toml = BARE + case("a", 1, 'compare = "contains"\nanswer = "odd"\nignore = ["prompts"]')
    plan = plan_for(write_assignment(tmp_path, toml))
    scores = [graded(plan, f'input("odd or even? ")\nprint("It is {it}")').score for it in ("odd", "even")]
    assert scores == [1, 0]


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\r\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_files_saved_on_other_systems(tmp_path, encoding, ending):
    saved = f"é 1{ending}b{ending}".encode(encoding)
    toml = BARE + '[[case]]\nname = "a"\nstdin_file = "in"\nanswer_file = "in"\nfiles = ["in"]\n'
    plan = plan_for(write_assignment(tmp_path, toml, {"in": saved}))
    assert (plan.cases[0].stdin, plan.cases[0].files) == ("é 1\nb\n", {"in": saved})
    for each in (plan, kit_of(plan, tmp_path)):
        writes = "import sys\nsys.stdout.buffer.write({})".format
        sources = ("sys.stdin.buffer.read()", "open('in', 'rb').read()", "b'e 1\\nb\\n'")
        assert [graded(each, writes(source)).score for source in sources] == [1, 1, 0]


def test_the_kit_does_not_clean_what_the_reference_wrote(tmp_path):
    solution = 'print(len(open(0, "rb").read()), end="\\r\\n")'
    plan = plan_for(
        write_assignment(
            tmp_path, HEAD + case("a", "1\\r\\n", 'compare = "exact"'), {"solution.py": solution}
        )
    )
    kit = kit_of(plan, tmp_path)
    assert [graded(kit, program).score for program in (solution, "print(3)")] == [1, 0]


def test_the_longest_answer_is_compared_and_a_longer_one_refused(tmp_path):
    toml, answer = BARE + case("a", 1, 'answer_file = "a"'), b"1234567\n" * 2**21
    plan = plan_for(write_assignment(tmp_path, toml, {"a": answer}))
    assert graded(plan, "print('1234567\\n' * 2**21, end='')").score == 1
    with pytest.raises(InputError, match="case 1: answer_file: a is larger than the limit of 16 MB"):
        plan_for(write_files(tmp_path, {"a": answer + b"\n"}))


def test_a_file_and_standard_output_together(tmp_path):
    both = "print({})\nopen('out', 'w').write('{}')".format
    toml = HEAD + 'output = ["-", "out"]\n' + case("a", 1, 'answer = {out = "b"}')
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.py": both(2, "b")}))
    for each in (plan, kit_of(plan, tmp_path)):
        assert [graded(each, both(*given)).score for given in ((2, "b"), (3, "b"), (2, "c"))] == [1, 0, 0]


def test_the_status_alone_needs_no_answer(tmp_path):
    plan = plan_for(write_assignment(tmp_path, BARE + case("a", 1, 'compare = "status"\nstatus = 3')))
    for each in (plan, kit_of(plan, tmp_path)):
        assert [causes(graded(each, f"print(1)\nexit({n})")) for n in (3, 0)] == [{}, {"a": "wrong-status"}]


def test_a_group_earns_its_points_together(tmp_path):
    grouped = case("two", 2, 'group = "Even"\npoints = 2') + case("x", 4, 'group = "Even"\nhidden = true')
    plan = plan_for(write_assignment(tmp_path, HEAD + case("one", 1) + grouped))
    wrong_on = "n = int(input())\nprint(2 * n + (n == {}))".format
    assert [graded(plan, wrong_on(n)).score for n in (0, 1, 2, 4)] == [4, 3, 1, 1]
    assert graded(plan, wrong_on(2)).failures[0].message.startswith('In "two": Line 1')
    assert graded(kit_of(plan, tmp_path), wrong_on(4)).score == 3


def test_a_case_has_its_own_limits(tmp_path):
    toml = HEAD + "memory_limit = 100\n" + case("a", 1) + case("b", 2, "memory_limit = 400")
    plan = plan_for(write_assignment(tmp_path, toml))
    for each in (plan, kit_of(plan, tmp_path)):
        assert causes(graded(each, f"room = b'x' * 150 * 2**20\n{DOUBLE}")) == {"a": "memory-limit"}
