import pickle
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.repos.address import Login, parse_address, redact
from grader.repos.errors import STATUS_OF_CAUSE, RepositoryError
from tests.support import ROOT

BASE = Path("/no-such-course")
HUB = "https://github.com/ada/hw"


@pytest.mark.parametrize(
    ("text", "location", "browsed"),
    [
        (f" {HUB}.git ", f"{HUB}.git", None),
        (f"{HUB}/", HUB, None),
        (f"git clone {HUB}", HUB, None),
        (f"{HUB}?tab=readme#top", HUB, None),
        (f"{HUB}/pull/1/files", HUB, None),
        (f"{HUB}/tree/main/assignment-2015-1/", HUB, "main/assignment-2015-1"),
        (f"{HUB}/blob/fix/my%20walls/a.py#L3", HUB, "fix/my walls/a.py"),
        (f"{HUB}/commit/abc1234", HUB, "abc1234"),
        (f"{HUB}/releases/tag/v1", HUB, "v1"),
        ("www.GitHub.com/ada/hw/tree/dev", HUB, "dev"),
        ("https://github.com/tree/tree/tree/tree", "https://github.com/tree/tree", "tree"),
        ("https://gitlab.com/a/b/c/-/tree/dev?ref_type=heads", "https://gitlab.com/a/b/c", "dev"),
        ("https://gitlab.com/a/src/c", "https://gitlab.com/a/src/c", None),
        ("https://gitlab.com/a/b/tree/c.git", "https://gitlab.com/a/b/tree/c.git", None),
        ("https://bitbucket.org/ada/hw/src/main/a.py", "https://bitbucket.org/ada/hw", "main/a.py"),
        ("https://git.test:3000/ada/hw/src/branch/dev/x", "https://git.test:3000/ada/hw", "dev/x"),
        ("https://git.test/ada/tree/tree/dev", "https://git.test/ada/tree", "dev"),
        ("http://[::1]:80/hw.git/tree/dev", "http://[::1]:80/hw.git", "dev"),
        ("git@git.test:ada/hw.git", "git@git.test:ada/hw.git", None),
        ("ssh://git@git.test:22/ada/hw", "ssh://git@git.test:22/ada/hw", None),
        ("repos/../ada", "/no-such-course/ada", None),
        ("file:///no-such/my%20work", "/no-such/my work", None),
    ],
)
def test_an_address_names_its_repository(text, location, browsed):
    address = parse_address(text, BASE)
    assert (address.location, address.browsed) == (location, browsed)


@pytest.mark.parametrize(
    "text",
    [
        "--upload-pack=true",
        "ext::true",
        "fd::3",
        "ftp://git.test/hw",
        "ssh://-oProxyCommand=true/hw",
        "ssh://-x@git.test/hw",
        "git@-x:hw",
        "git.test:-x",
        "https://",
        "https://git.test:port/hw",
        "https://git.test/a\nb",
        "https://ada:x%0Ahost=y@git.test/hw",
        "file:///a%00b",
        "a\0b",
        "a" * 3000,
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_what_git_could_misread_is_refused(text):
    with pytest.raises(RepositoryError) as raised:
        parse_address(text, BASE)
    assert (raised.value.status, raised.value.cause) == ("unreachable", "bad-address")


def test_a_blank_is_no_address():
    with pytest.raises(RepositoryError) as raised:
        parse_address("  ", BASE)
    assert pickle.loads(pickle.dumps(raised.value)).cause == "no-address"


def test_credentials_are_set_apart():
    address = parse_address("https://ada:p%40ss@github.com/ada/hw", BASE)
    assert (address.shown, address.location, address.login) == (HUB, HUB, Login("ada", "p@ss"))


@pytest.mark.parametrize(
    "text",
    [
        "https://SECRET@git.test/hw",
        "https://ada:SECRET@git.test/hw",
        "https://ada@uni.test:SECRET@git.test/hw",
        "https://ada:SECRET/more@git.test/hw",
        "https://ada:123/SECRET@git.test/hw",
        "https://ada:SECRET#more@git.test/hw",
        "https://ada:my SECRET@git.test/hw",
        "https://git.test/hw?private_token=SECRET",
        "https:/SECRET@git.test/hw",
        "htps://ada:SECRET@git.test/hw",
        "ssh://ada:SECRET@git.test/hw",
        "ada:SECRET@github.com/ada/hw",
        "SECRET@github.com/ada/hw",
        "ada:SECRET@git.test/hw",
    ],
)
def test_a_token_is_never_shown_even_in_a_mistyped_address(text):
    try:
        said = repr(parse_address(text, BASE))
    except RepositoryError as error:
        said = str(error)
    assert "SECRET" not in said + redact(text) + redact(f"cannot reach '{text}' today")


@pytest.mark.parametrize("text", [HUB, "git@git.test:ada/hw", "ssh://git@git.test/hw", "repos/ada@uni.test"])
def test_an_address_without_credentials_is_shown_as_written(text):
    assert redact(text) == parse_address(text, BASE).shown == text


@given(st.lists(st.sampled_from([*"-:/@[]%~ .#a\0é", "https://", "ssh://", "file://", "ext"])).map("".join))
def test_no_text_becomes_an_option_or_a_helper(text):
    with suppress(RepositoryError):
        location = parse_address(text, BASE).location
        assert not location.startswith(("-", "ext::"))


def test_the_manual_lists_every_cause_with_its_status():
    manual = (ROOT / "docs/run-a-class/repositories.md").read_text()
    assert [
        cause for cause, status in STATUS_OF_CAUSE.items() if f"`{status}` | `{cause}`" not in manual
    ] == []
