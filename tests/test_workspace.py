import pytest

from passflow.cli.app import COMMANDS
from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.source import workers
from passflow.source.locate import open_sample, open_staged, open_tree
from passflow.workspace import Workspace
from tests.helpers import commit, edit, git


def scheduled(workspace):
    model = workspace.model(declared=True)
    return {entry.name for entry in model.strategies[model.default_strategy].entries}


def test_each_fact_is_read_once():
    workspace = Workspace(open_sample())
    assert workspace.model(declared=True) is workspace.model(declared=True)
    assert workspace.prose() is workspace.prose()


def test_what_was_read_ahead_is_not_read_again(monkeypatch):
    monkeypatch.setattr(workers, "spare_cores", lambda: 1)
    expected = Workspace(open_sample()).prose()
    workspace = Workspace(open_sample())
    workspace.model(ahead=Workspace.prose)
    monkeypatch.delattr("passflow.extract.prose.code.read_code_prose")
    assert workspace.prose() == expected


def test_the_other_states_of_a_checkout(sample_copy):
    first = commit(sample_copy)
    git(sample_copy, "branch", "target")
    edit(sample_copy, layout.PASS_MANAGER, "PassName::AUTO_CAST,", "")
    second = commit(sample_copy)
    edit(sample_copy, layout.PASS_MANAGER, "PassName::EXPAND_FUNCTION,", "")
    workspace = Workspace(open_tree(sample_copy))
    base = workspace.base("target")
    assert (workspace.head, base.head) == (second, first)
    assert scheduled(base) - scheduled(workspace) == {"AutoCast", "ExpandFunction"}
    assert scheduled(base) - scheduled(Workspace(open_staged(sample_copy))) == {"AutoCast"}
    assert scheduled(workspace.at("HEAD~")) == scheduled(base)
    with pytest.raises(PassflowError, match="the sample has no revisions"):
        Workspace(open_sample()).at("HEAD")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_language(cli, command):
    assert "--lang" in cli(command, "--help").out


def test_errors_and_notices_follow_the_language_of_their_own_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call = ("export", "--declared", "--arch", "DAV_351")
    note, error = cli(*call, "--lang", "zh").err.splitlines()
    assert note.startswith("提示：当前目录不在 PyPTO 代码仓中")
    assert error.startswith("错误：没有名为 'DAV_351' 的架构。是不是 'DAV_3510'？")
    assert "error: unknown architecture 'DAV_351'. Did you mean 'DAV_3510'?" in cli(*call).err
