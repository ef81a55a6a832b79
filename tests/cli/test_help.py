import pytest

from passflow.cli.app import COMMANDS


def test_the_top_help_lists_every_command_in_full(cli):
    listed = cli("--help").out.partition("Commands:")[2]
    assert all(f"\n  {name} " in listed for name in COMMANDS)
    assert "..." not in listed


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_examples(cli, name):
    assert f"passflow {name}" in cli(name, "--help").out.partition("Examples:")[2]
