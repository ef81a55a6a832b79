"""What a tree can print: its log statements and assertions, and its error codes."""

from typing import Literal

from passflow.model.basics import Fact, Place

LogLevel = Literal["error", "assertion", "warning", "info", "debug", "text"]
"""`text` is a string or an error code outside any log statement. It may get into one."""

VALUE = "{}"
"""Stands in a message for what is filled in."""


class Test(Fact, frozen=True):
    code: str
    holds: bool
    """Whether that code is true when the statement prints."""


class LogStatement(Fact, frozen=True, omit_defaults=True):
    source: Place
    last: int
    """Its last line. Compilers differ in which line of a macro's call a log shows."""
    level: LogLevel
    text: str = ""
    code: str = ""
    """The name of the error code that it prints."""
    tests: tuple[Test, ...] = ()
    """What an assertion asserts, or else the `if` that it stands directly under. Where that `if`
    does not end the function, the test before it comes first."""


class Advice(Fact, frozen=True):
    """An entry of the tree's troubleshooting pages, in their own words."""

    source: Place
    description: str = ""
    causes: tuple[str, ...] = ()
    remedies: tuple[str, ...] = ()


class ErrorCode(Fact, frozen=True):
    name: str
    """With its enum."""
    code: str
    """As the docs spell it: `F40005`."""
    printed: str
    """As a log spells it. That differs where the value is written in decimal."""
    source: Place
    default_of: tuple[str, ...] = ()
    """The macros that print it when they are given no code."""
    advice: Advice | None = None


class Diagnostics(Fact, frozen=True):
    statements: tuple[LogStatement, ...] = ()
    codes: tuple[ErrorCode, ...] = ()
