"""Work that builds on its author's machine builds here."""

import pytest

from grader.api import Program, Toolchain
from grader.toolchains.catalogue import language_of
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.diagnostics.crashes import Sources
from tests.support import tree
from tests.toolchains.support import outcome

PRINT = "#include <stdio.h>\n"
SUM = PRINT + '#include "add.h"\nint main(void) { printf("%d", add(40, 2)); }\n'
ADD = "int add(int a, int b) { return a + b; }\n"
OLD_C = (
    PRINT + "typedef enum { false, true } bool;\nadd(a, b) { return a + b; }\n"
    'main() { char *p = (int *)0; printf("%d", add(toupper(40), 2)); }\n'
)
NEW_C = PRINT + 'int main() { bool yes = true; int *p = nullptr; printf("%d", 41 + yes); }\n'
LIBRARY = {"src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 { a + b }\n"}
USES_LIBRARY = {"src/main.rs": 'use my_adder::add;\nfn main() { print!("{}", add(40, 2)); }\n'}

RIGHT = {
    "C that gcc 14 and 15 refuse": {"a.c": OLD_C},
    "C that only gcc 15 takes": {"a.c": NEW_C},
    "its own getline": {
        "a.c": PRINT + 'int getline(int n) { return n; }\nint main() { printf("%d", getline(42)); }'
    },
    "a variable in a header": {"sum.c": SUM, "add.h": "int calls;\n", "add.c": '#include "add.h"\n' + ADD},
    "a main under #ifdef": {"sum.c": SUM, "add.h": "", "add.c": ADD + "#ifdef TEST\nint main() {}\n#endif\n"},
    "a leftover named like a header": {"sum.c": SUM, "add.h": ADD, "add.c": "to do"},
    "C++17": {"a.cpp": PRINT + 'int concept = 42;\nint main() { printf("%d", concept); }'},
    "C++14": {"a.cpp": PRINT + 'int f() throw(int) { return 42; }\nint main() { printf("%d", f()); }'},
    "a Rust library": USES_LIBRARY | LIBRARY | {"Cargo.toml": '[package]\nname = "my-adder"\n'},
    "Rust 2015": {"a.rs": 'fn main() { let async = 42; print!("{}", async); }\n'},
    "void main": {"a.c": PRINT + 'int n;\nvoid main() { if (n++) return; main(); printf("42"); }\n'},
}


@pytest.mark.parametrize("files", RIGHT.values(), ids=RIGHT)
def test_right_work_builds_and_runs(files):
    assert outcome(files) == "42"


def test_a_command_that_names_no_standard_gets_the_same_dialects():
    assert outcome({"a.c": NEW_C}, build=("gcc", "{program}")) == "42"
    assert outcome({"a.c": NEW_C}, build=("gcc", "-std=c99", "{program}")).cause == "build-error"
    assert outcome({"a.c": OLD_C}, build=("gcc", "-Wall", "-Werror", "{program}")).cause == "build-error"


def test_the_error_shown_is_one_that_no_dialect_removes():
    failure = outcome({"a.cpp": "int concept;\nint main() { return misspelt; }\n"})
    assert (failure.cause, failure.line) == ("build-error", 2)


def test_a_void_main_that_exits_keeps_its_status():
    assert outcome({"a.c": "#include <stdlib.h>\nvoid main() { exit(3); }"}).variety == "status 3"


@pytest.mark.parametrize("link", ["ln -sf build/main main", 'ln -s "$PWD/build" bin; ln -s bin/main main'])
def test_links_that_the_build_makes_are_kept(link):
    build = ("sh", "-c", f"mkdir build; gcc a.c -o build/main; ln -s /etc/passwd far; ln -s x x; {link}")
    assert outcome({"hw/a.c": OLD_C.replace("main()", "int main()")}, build=build, run=("./main",)) == "42"


def test_node_writes_everything_before_it_exits():
    source = "for (let i = 0; i < 30000; i++) console.log('line', i);\nprocess.exit(0);"
    assert outcome({"a.js": source}) == "".join(f"line {number}\n" for number in range(30000))


UNDEFINED = BuildLog(("sum.c:3: undefined reference to `add'",))


@pytest.mark.parametrize(
    "rest",
    [
        "#if 0\nint main(void) { }\n#endif\n",
        "#if defined(DEMO)\n#ifdef X\n#endif\nint main(void) { }\n#endif\n",
        'char *usage = "int main() {";\n',
        "int main(void);\n",
        "namespace demo { int main() { } }\nint Game::main() { }\n",
    ],
)
def test_a_source_whose_main_may_not_be_real_is_linked_when_needed(rest):
    files = tree({"sum.c": SUM, "add.h": "", "a_copy.c": ADD, "add.c": rest + ADD})
    assert language_of(Program("sum.c", Toolchain()), files).sources_missed(UNDEFINED) == ["add.c"]


def test_another_program_lends_no_functions():
    files = tree({"sum.c": SUM, "add.h": "", "add.c": ADD + "int main(void) { }\n"})
    assert language_of(Program("sum.c", Toolchain()), files).sources_missed(UNDEFINED) == []


def test_a_source_beside_an_included_header_is_compiled_wherever_it_is():
    files = tree({"src/sum.c": '#include "../lib/add.h"\n', "lib/add.h": "", "lib/add.c": ADD})
    assert "../lib/add.c" in language_of(Program("src/sum.c", Toolchain()), files).build_command()


def test_only_the_assignments_own_source_supplies_a_missing_main():
    main, log = b"int main(void) { }", BuildLog(("(.text): undefined reference to `main'",))
    program = Program("add.c", Toolchain(), laid_over={"tests.c": main})
    assert language_of(program, tree({"add.c": ADD, "a.c": main})).sources_missed(log) == ["tests.c"]


@pytest.mark.parametrize(
    ("files", "library"),
    [
        (USES_LIBRARY | LIBRARY, "lib.rs"),
        (
            {"src/bin/a.rs": "fn main() { sums::add(); }", "Cargo.toml": 'lib.name = "sums"'} | LIBRARY,
            "../lib.rs",
        ),
        ({"src/main.rs": "mod lib;\nuse lib::add;", "Cargo.toml": 'package.name = "a"'} | LIBRARY, None),
    ],
    ids=["no manifest", "in src/bin", "a mere module"],
)
def test_a_rust_library_is_built_first_if_it_is_used(files, library):
    builds = language_of(Program(next(iter(files)), Toolchain()), tree(files)).earlier_builds()
    assert [word for words in builds for word in words if word.endswith(".rs")] == [library] * bool(library)


LINKERS = {
    "GNU ld": (
        "/usr/bin/ld: a.cpp:2: undefined reference to `S::gone(int)'",
        "/usr/bin/ld: b.o:b.c:1: multiple definition of `x'; a.o:a.c:1: first defined here",
    ),
    "gold": (
        "a.cpp:2: error: undefined reference to 'S::gone(int)'",
        "/usr/bin/ld.gold: error: b.o: multiple definition of 'x'",
    ),
    "lld": (
        "ld.lld: error: undefined symbol: S::gone(int)\n>>> referenced by a.cpp:2 (a.cpp:2)",
        "ld.lld: error: duplicate symbol: x\n>>> defined at a.c:1 (a.c:1)",
    ),
    "mold": (
        "mold: error: undefined symbol: S::gone(int)\n>>> referenced by a.cpp",
        "mold: error: duplicate symbol: b.o: a.o: x",
    ),
    "Apple": (
        'Undefined symbols for architecture arm64:\n  "S::gone(int)", referenced from:\n      _main in a.o',
        "duplicate symbol '_x' in:\n    a.o\n    b.o\nld: 1 duplicate symbol for architecture arm64",
    ),
}


@pytest.mark.parametrize("linker", LINKERS)
def test_every_linker_is_understood(linker):
    undefined, duplicate = (
        BuildLog((*text.split("\n"), "collect2: error: ld failed")) for text in LINKERS[linker]
    )
    sources = Sources(tree({"a.cpp": "\n\n"}), "")
    failure = undefined.failure("g++", sources)
    assert failure.text.endswith("is: undefined reference to `S::gone(int)'")
    assert "never defined" in str(failure.hint)
    assert failure.line == (None if linker in ("mold", "Apple") else 2)
    assert [error.name for error in undefined.link_errors] == ["gone"]
    assert duplicate.failure("g++", sources).text.endswith("is: multiple definition of `x'")
    assert not undefined.code_errors | duplicate.code_errors
