"""Which credentials git is offered for an address. The instructor's helpers are only ever asked to `get`.

Left alone, git tells them to erase a token that one server refuses, and to store any that works.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.repos.address import Address

# A second git asks the instructor's helpers, with the settings that it would have had without ours.
_ASK = 'GIT_CONFIG_PARAMETERS="$GRADER_CONFIG" git credential fill'
_ASK_BY_NAME = rf"""{{ cat; printf 'username=%s\n' "$GRADER_USER"; }} | {_ASK}"""
_GIVE_TOKEN = r"""printf 'username=%s\npassword=%s\n' "$GRADER_USER" "$GRADER_PASSWORD" """


@dataclass(frozen=True)
class Offer:
    """Options and variables for git. Secrets are in the variables, and so off the command line."""

    options: tuple[str, ...]
    variables: Mapping[str, str | None] = field(repr=False)


def offers(address: Address) -> list[Offer]:
    """What to try, in order. What stands in the address is offered to its server alone."""
    own = _offer("credential.helper", _ASK, {})
    if address.login is None:
        return [own]
    key = f"credential.{address.server}.helper"
    login = {"GRADER_USER": address.login.user, "GRADER_PASSWORD": address.login.password}
    token = _offer(key, _GIVE_TOKEN, login)
    if address.login.password:
        return [token, own]
    return [_offer(key, _ASK_BY_NAME, login), token, own]  # a lone word is an account's name or a token


def _offer(key: str, answer: str, variables: Mapping[str, str]) -> Offer:
    settings = (
        "credential.helper=",  # drops the instructor's helpers
        f'{key}=!f() {{ test "$1" = get || return 0; {answer}; }}; f',
        "credential.useHttpPath=true",  # the second git needs the path to choose among them
    )
    options = tuple(word for setting in settings for word in ("-c", setting))
    return Offer(options, {"GRADER_CONFIG": os.environ.get("GIT_CONFIG_PARAMETERS", ""), **variables})
