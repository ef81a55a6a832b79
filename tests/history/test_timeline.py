from passflow import open_sample, open_tree
from passflow.history import read_history
from passflow.knowledge import layout
from passflow.workspace import Workspace
from tests.helpers import commit, edit, git, write

SCHEDULE, SYNC = "PassName::OOO_SCHEDULE,\n", "        PassName::INSERT_SYNC,\n"
MIX = f"{layout.PASSES}/block_graph_pass/mix_subgraph_split.h"


def history_of(root):
    tree = open_tree(root)
    return read_history(Workspace(tree))


def break_rule(root):
    edit(root, layout.PASS_MANAGER, SYNC, "")
    edit(root, layout.PASS_MANAGER, SCHEDULE, SYNC + SCHEDULE)


def test_without_git_there_is_none(sample_copy, sample_model):
    assert history_of(sample_copy) is None
    assert read_history(Workspace(open_sample())) is None


def test_a_violation_dates_from_its_latest_return(sample_copy):
    first = commit(sample_copy, "start")
    break_rule(sample_copy)
    commit(sample_copy, "break")
    git(sample_copy, "checkout", first, "--", ".")
    commit(sample_copy, "mend")
    break_rule(sample_copy)
    again = commit(sample_copy, "再次调整顺序")
    edit(sample_copy, layout.PASS_MANAGER, "namespace", "// a comment\nnamespace")
    commit(sample_copy, "comment")
    history = history_of(sample_copy)
    assert [event.commit.subject for event in history.events] == ["再次调整顺序", "mend", "break"]
    (origin,) = history.origins
    assert (origin.commit.id, origin.or_earlier) == (again, False)


def test_a_change_outside_the_key_files_goes_to_its_own_commit(sample_copy):
    edit(sample_copy, MIX, "{NPUArch::DAV_3510}", "{\nNPUArch::DAV_3510\n}")
    commit(sample_copy, "start")
    for step in range(5):
        write(sample_copy, {f"{layout.PASSES}/note.h": f"// {step}"})
        if step == 1:
            edit(sample_copy, MIX, "DAV_3510", "DAV_2201")
        commit(sample_copy, f"step {step}")
    (event,) = history_of(sample_copy).events
    assert (event.commit.subject, event.diff.changes[0].after) == ("step 1", ("DAV_2201",))


def test_no_commit_is_blamed_for_what_is_uncommitted_or_older_than_the_history(sample_copy):
    commit(sample_copy, "start")
    break_rule(sample_copy)
    assert history_of(sample_copy).origins[0].commit is None
    commit(sample_copy, "break")
    shallow = sample_copy.parent / "shallow"
    git(sample_copy, "clone", "--depth=1", sample_copy.as_uri(), str(shallow))
    history = history_of(shallow)
    assert history.shallow and history.origins[0].or_earlier


def test_a_commit_that_cannot_be_analysed_is_named(sample_copy):
    first = commit(sample_copy, "start")
    (sample_copy / layout.PASS_MANAGER).unlink()
    commit(sample_copy, "lose a file")
    git(sample_copy, "checkout", first, "--", ".")
    commit(sample_copy, "restore")
    history = history_of(sample_copy)
    assert (history.events, [c.subject for c in history.unreadable]) == ((), ["lose a file"])
