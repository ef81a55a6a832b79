"""What all answers of `explain` share. In JSON, `kind` tells them apart."""

from passflow.model import Fact, Message, message


class Answer(Fact, frozen=True, tag_field="kind"):
    pass


class NextStep(Fact, frozen=True):
    command: str
    why: Message


def step(key: str, *arguments: str) -> NextStep:
    """`key` is that of the reason in the catalogue."""
    return NextStep(" ".join(("passflow", *arguments)), message(f"failures.next.{key}"))


RECORD = step("record", "record -- CMD")
