import json
import random

import pytest

from tests.helpers import write
from tests.runs.records import apply, dump, fail, line, ran
from tests.runs.stand_in import graph_after

ODD = (None, [], {}, -1, 2, 1.5, True, "x", [[]], [2, "x"], {"asis": "x"}, 2**70)


def damaged(text, chance):
    """One value anywhere in a dump is lost or replaced."""
    document = holder = json.loads(text)
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or chance.random() < 0.15:
            break
        holder = holder[key]
    if chance.random() < 0.3:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD)
    return json.dumps(document)


@pytest.mark.parametrize("seed", range(12))
def test_no_command_crashes_on_a_dump_with_odd_values(cli, tmp_path, seed):
    chance, run, clean = random.Random(seed), tmp_path / "run", tmp_path / "clean"
    states = [graph_after(()), graph_after(("GenerateMoveOp", "AddAlloc", "PreGraphProcess"))]
    error = line("Tensor[3] of COPY_IN[10]", level="ERROR")
    write(
        run, {"a.log": ran("AutoCast") + apply("ExpandFunction") + error + fail("ExpandFunction")}
    )
    dump(clean, 0, "AutoCast", *states)
    before, after = (damaged(text, chance) if chance.random() < 0.7 else text for text in states)
    dump(run, 0, "AutoCast", before, after)
    dump(run, 1, "ExpandFunction", after, None)

    assert cli("verify", "--sample", "--run", run).status == 1
    assert cli("verify", "--sample", "--run", run, "--format", "html").status == 1
    assert cli("verify", "--sample", "--run", run, "--against", clean).status in (1, 2)
    assert {cli("trace", "--sample", run, id).status for id in ("2", "10")} <= {0, 1}
