"""Slips in C, C++ and Java that the tokens and the compiler's message are enough to find."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise, takewhile

from grader.reasons import reason
from grader.search.edits.output_text import as_stray, text_edits
from grader.search.edits.python_names import spellings
from grader.search.edits.source import LIKELY, POSSIBLE, UNLIKELY, Clues, Edit, SourceText

Token = re.Match[str]

_TOKEN = re.compile(
    r"""(?P<skipped>//.*|/\*(?s:.*?)(?:\*/|\Z)|\#[ \t]*include.*|\bimport\s[\w.* ]+;)
    |(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    |(?P<number>\d[\w.]*)|(?P<name>[^\W\d]\w*)
    |\+\+|--|&&|\|\||<<|>>|->|::|[-+*/%<>=!]=|\S""",
    re.VERBOSE,
)
_LIKELY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "&&": "||", "||": "&&", "==": "!=", "!=": "=="}
_POSSIBLE = {
    "<": (">",),
    ">": ("<",),
    "<=": (">=",),
    ">=": ("<=",),
    "!=": ("<", ">"),
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("%",),
    "%": ("/",),
    "++": ("--",),
    "--": ("++",),
    "+=": ("=", "-="),
    "-=": ("+=",),
    "true": ("false",),
    "false": ("true",),
    "!": ("",),
    "break": ("continue",),
    "continue": ("break",),
    "print": ("println",),
    "println": ("print",),
}
_TYPES = ("int", "long", "float", "double", "char", "bool", "boolean", "String", "string")
_WIDER = {"int": ("long", "double"), "float": ("double",), "char": ("int",)}
_USUAL_NAMES = (
    *_TYPES,
    *("return", "while", "else", "main", "printf", "scanf", "getchar", "putchar", "cout", "cin", "endl"),
    *("System", "Scanner", "println", "length", "length()", "size()", "nextInt", "nextLine", "static"),
)
_PRINTING = re.compile(r"(?:printf|puts|putchar|(?:std::)?cout|System\.out)\b")
_WAITING = re.compile(r"(?:system|getch|getchar|cin\.get)\b")
_QUOTED = re.compile(r"""[‘'`]([^’'\n]{1,30})[’']|symbol: +\w+ (\w+)""")
_JAVA_IMPORTS = ("Scanner", "List", "ArrayList", "Map", "HashMap", "Set", "HashSet", "Arrays", "Collections")
_COMPUTING = {"if", "for", "while", "switch", "?", "+", "-", "*", "/", "%", "+=", "<", ">", "=="}
_MOST_VARIABLES = 6


def tokens_of(source: SourceText) -> list[Token]:
    return [each for each in _TOKEN.finditer(source.text) if not each["skipped"]]


def is_stub(source: SourceText) -> bool:
    return _COMPUTING.isdisjoint(each[0] for each in tokens_of(source))


def braces_edits(source: SourceText, clues: Clues) -> Iterator[Edit]:
    tokens = tokens_of(source)
    if clues.is_unbuilt:
        yield from (replace(each, is_guess=False) for each in _for_the_compiler(source, tokens, clues))
        return
    texts = (each for each in tokens if each["string"] and "scanf" not in _head(source, each))
    strings = [(each.start() + 1, each.end() - 1) for each in texts]
    edits = chain(
        text_edits(source, strings, clues),
        _statements(source, tokens, clues),
        *(_in_place_of(source, *three) for three in zip(tokens, tokens[1:], tokens[2:], strict=False)),
        _variables(source, tokens),
    )
    may_guess = not is_stub(source)
    yield from (each for each in edits if may_guess or not each.is_guess)


def _head(source: SourceText, token: Token) -> str:
    """What stands before it on its line."""
    return source.text[source.start_of(source.line_at(token.start())) : token.start()]


def _for_the_compiler(source: SourceText, tokens: list[Token], clues: Clues) -> Iterator[Edit]:
    line = min(clues.line or source.line_count, source.line_count)
    quoted = list(dict.fromkeys(first or second for first, second in _QUOTED.findall(clues.error)))
    yield from _headers(source, line, clues.error, quoted)
    on_line = [each for each in tokens if source.line_at(each.start()) == line]
    before = [each for each in tokens if each.end() <= source.start_of(line)][-1:]
    asked = [each for each in quoted if each in (";", ")", "]", "}", "(", ",")] or [";", ")"]
    for token in [*on_line[-1:], *before, *reversed(on_line[:-1])]:
        odds = LIKELY if token in on_line[-1:] + before or token.end() + 1 == on_line[-1].end() else UNLIKELY
        signs = (sign for sign in asked if not (sign == ";" and token[0] in _TYPES))  # `int; x;` compiles
        yield from (source.swap(token.end(), token.end(), sign, odds) for sign in signs)
    if re.search("end of (?:input|file)", clues.error):
        yield source.new_line(source.line_at(len(source.text.rstrip())), "}", 2 * LIKELY)
    names = {*(each[0] for each in tokens if each["name"]), *_USUAL_NAMES, *quoted}
    blamed = (
        [each for each in tokens if each["name"] and each[0] in quoted[:2]] if not clues.line else on_line
    )
    for token in blamed:
        if token["name"] and token[0] in quoted:
            meant = [*re.findall(r"did you mean [‘']([\w:]+)", clues.error), *spellings(token[0], names)]
            yield from (source.swap(*token.span(), new, 2 * LIKELY) for new in meant)
        elif token[0] in (")", "}", ";", ",", ":", "="):
            others = {",": (";",), ";": (",", ""), ":": (";",), "=": ("==",)}.get(token[0], ("",))
            yield from (source.swap(*token.span(), new, POSSIBLE) for new in others)


def _headers(source: SourceText, line: int, error: str, quoted: list[str]) -> Iterator[Edit]:
    if "No such file" in error and "include" in source.line(line):
        start, end = source.start_of(line), source.end_of(line)
        yield replace(source.removal(start, end, 2 * LIKELY), what=reason("slip.stray-import"))
        for word in re.compile(r"\w+(?=\.h)|\w+(?=>)").finditer(source.text, start, end):
            meant = spellings(word[0], ("stdio", "stdlib", "string", "math", "iostream"))
            yield from (source.swap(*word.span(), new, 3 * LIKELY) for new in meant)
    if re.search(r"package \S+ does not exist", error) and source.line(line).startswith("import"):
        edit = source.removal(source.start_of(line), source.end_of(line), 2 * LIKELY)
        yield replace(edit, what=reason("slip.stray-import"))
    for header in re.findall(r"(?:#include|header|include) [‘']?(<[\w./]+>)", error)[:1]:
        yield source.new_line(0, f"#include {header}", 3 * LIKELY)
    for name in (each for each in quoted if each in _JAVA_IMPORTS and source.path.endswith(".java")):
        package = re.search(r"(?m)^package .*", source.text)
        after = source.line_at(package.start()) if package else 0
        yield source.new_line(after, f"import java.util.{name};", 3 * LIKELY)


def _in_place_of(source: SourceText, before: Token, token: Token, after: Token) -> Iterator[Edit]:
    text, span = token[0], token.span()
    is_between_values = (before.lastgroup or before[0] in ")]") and before[0] not in _TYPES
    if text in _LIKELY and is_between_values and after[0] not in _TYPES:
        yield source.swap(*span, _LIKELY[text], LIKELY)
    if is_between_values or text not in "<>*":
        yield from (source.swap(*span, new, POSSIBLE) for new in _POSSIBLE.get(text, ()))
    if text in _WIDER and after["name"] and after[0] != "main":
        yield from (source.swap(*span, new, UNLIKELY) for new in _WIDER[text])
    if text.isdecimal() and len(text) < 10:
        odds = POSSIBLE if before[0] != "return" else UNLIKELY if text == "0" else LIKELY
        yield from (source.swap(*span, str(int(text) + step), odds) for step in (-1, 1))
    head = _head(source, token)
    if text == "==" and head.strip() == before[0]:
        yield source.swap(*span, "=", 2 * LIKELY)
    if text in ("min", "max") and after[0] == "(":
        yield source.swap(*span, "max" if text == "min" else "min", POSSIBLE)
    if text == "=" and re.search(r"\b(?:if|while)\b", head):
        yield source.swap(*span, "==", LIKELY)
    if text == ";" and before[0] == ")" and re.match(r"\s*(?:if|while|for)\b[^{]*$", head):
        yield source.swap(*span, "", LIKELY if after[0] == "{" else UNLIKELY)
    if text == "else" and after[0] == "if":
        yield source.swap(token.start(), after.start(), "", POSSIBLE)
    if text == "/":
        yield source.swap(*span, "/ (double)", POSSIBLE)
    if token["name"] and before[0] == "," and after[0] in ",)" and "scanf" in head:
        yield source.swap(token.start(), token.start(), "&", LIKELY)


def _statements(source: SourceText, tokens: list[Token], clues: Clues) -> Iterator[Edit]:
    """The removal of each simple one that begins its line."""
    first = None
    for before, token in pairwise(tokens):
        if before[0] in ";{}":
            first = token
        if token[0] != ";" or not first or first[0] in (*_TYPES, "for", "if", "else", "while", "return", "}"):
            continue
        edit = source.removal(first.start(), token.end(), UNLIKELY)
        if _PRINTING.match(source.text, first.start()):
            inside = _TOKEN.finditer(source.text, first.start(), token.end())
            yield as_stray(
                edit, reason("slip.stray-print"), filter(None, (each["string"] for each in inside)), clues
            )
        elif _WAITING.match(source.text, first.start()):
            yield replace(edit, what=reason("slip.stray-input"), odds=POSSIBLE, is_guess=False)
        elif not _head(source, first).lstrip().startswith("for"):
            yield edit


def _is_read_first(declared: Token, tokens: list[Token]) -> bool:
    """Whether the next mention of the variable does not plainly give it a value."""
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.start() > declared.start() and token[0] == declared[0]:
            assigned = takewhile(lambda each: each[0] not in ";,", tokens[tokens.index(after) :])
            is_set = after[0] == "=" and all(each[0] != token[0] for each in assigned)
            return not (is_set or before[0] in ("&", ">>"))
    return False


def _variables(source: SourceText, tokens: list[Token]) -> Iterator[Edit]:
    """One that is declared without a value, two that are exchanged, or one in place of another."""
    declared: dict[str, Token] = {}
    is_declaring = False
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_declaring = before[0] in _TYPES or (is_declaring and before[0] not in ";()")
        if is_declaring and token["name"] and before[0] in (*_TYPES, ",") and after[0] in "=,;)":
            declared[token[0]] = token
            if after[0] in ",;" and _is_read_first(token, tokens):
                yield source.swap(token.end(), token.end(), " = 0", 2 * LIKELY)
        elif token[0] in declared:
            others = [each for each in declared if each != token[0]][-_MOST_VARIABLES:]
            yield from (source.swap(*token.span(), other, UNLIKELY / 2) for other in others)
        elif token[0] == "," and before[0] in declared and after[0] in declared and not is_declaring:
            yield source.exchange(before.span(), after.span(), POSSIBLE)
