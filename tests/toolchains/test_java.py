"""Java. javac is slow to start, so one program is built once, and its argument chooses what it does."""

from dataclasses import replace

import pytest

from grader.model.run import Limits
from tests.toolchains.support import CASE, built, confined, outcome, ran

GREEK = "Δώσε έναν αριθμό και πάτησε το πλήκτρο"
MAIN = """class Main {
  static void wrapped() { try { Integer.parseInt("x"); }
    catch (Exception e) { throw new IllegalStateException(e); } }
  static void reading() { var in = new java.util.Scanner(System.in); in.nextInt(); in.nextInt(); }
  static void hoarding() { var all = new java.util.ArrayList<long[]>(); for (;;) all.add(new long[99999]); }
  static byte[] latest;
  static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
  static void working() throws Exception {
    byte[] kept = new byte[120 << 20];
    for (int i = 0; i < 600; i++) latest = new byte[1 << 20];
    java.io.File.createTempFile("scratch", null).delete();
    java.util.UUID.randomUUID();
    System.out.println(depth(200_000) + kept[0] + " é");
  }
  public static void main(String[] args) throws Exception {
    if (args[0].equals("wrapped")) wrapped();
    if (args[0].equals("reading")) reading();
    if (args[0].equals("hoarding")) hoarding();
    if (args[0].equals("working")) working();
    if (args[0].equals("greek")) Greek.say();
  }
}
"""
IN_A_CODE_PAGE = f'class Greek {{ static void say() {{\nSystem.out.print("{GREEK}");\n}} }}\n'.encode(
    "cp1253"
)


@pytest.fixture(scope="module")
def run():
    language, products = built({"hw/Main.java": MAIN, "hw/Greek.java": IN_A_CODE_PAGE}, confined())
    return lambda deed, **limits: ran(
        language, products, confined(), Limits(**limits), replace(CASE, args=(deed,))
    )


@pytest.mark.parametrize(
    ("deed", "line", "cause", "words"),
    [
        ("wrapped", 2, "crash", "with NumberFormatException"),
        ("reading", 4, "needs-input", "more input than there is"),
    ],
)
def test_an_error_is_put_at_the_students_own_line(run, deed, line, cause, words):
    failure = run(deed)
    assert (failure.cause, failure.file, failure.line) == (cause, "hw/Main.java", line), failure
    assert words in failure.text
    assert f"line {line} of hw/Main.java" in failure.text
    assert not any(noise in str(failure.detail) for noise in ("Picked up", "java.base"))


def test_a_full_heap_is_the_memory_limit(run):
    assert run("hoarding", memory_mb=150).cause == "memory-limit"


def test_it_can_use_most_of_the_memory_make_garbage_and_recurse(run):
    assert run("working", memory_mb=256) == "200000 é\n"


def test_a_source_saved_in_a_code_page_keeps_its_text(run):
    assert run("greek") == GREEK


def test_java_as_students_lay_it_out():
    """As Windows saves it, in a package, misnamed, and with classes in files of other names."""
    files = {
        "src/hw/one/main.java": "\ufeffpackage hw.one;\n// class Old\npublic class Start {\n"
        "  static class Inner {}\n"
        "  public static void main(String[] a) { System.out.print(new Part().n); }\n}\n",
        "src/hw/one/Parts.java": b"package hw.one; // \xe9\nclass Part { int n = far.Away.N; }\n",
        "src/hw/one/Away.java": "package far;\npublic class Away { public static int N = 42; }\n",
    }
    assert outcome(files) == "42"
