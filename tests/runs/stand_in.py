"""Stands in for a script that compiles with PyPTO: it obeys the same variables and switches.

It runs the sample's passes over a graph of two operations. Run it from the project's root with
`python -m tests.runs.stand_in`.
"""

import argparse
import json
import os
import signal
import sys
import time
from pathlib import Path

from tests.runs import records
from tests.runs.records import flow, program, tensor

ORDER = """AutoCast ExpandFunction AssignMemoryType RemoveRedundantOp GraphPartition NBufferMerge
IntraSubgraphAdapter GenerateMoveOp PreGraphProcess InferDynShape SubgraphToFunction InferParamIndex
AddAlloc OoOSchedule InsertSync GlobalMemoryReuse CodegenPreproc"""


def graph_after(done):
    load = flow(10, "COPY_IN" if "GenerateMoveOp" in done else "VIEW", [1], [2])
    operations = [load, flow(11, "EXP", [2], [3])]
    operations += [flow(12, "REGISTER_COPY", [3], [4])] * ("RemoveRedundantOp" not in done)
    operations += [flow(13, "UB_ALLOC", [], [2])] * ("AddAlloc" in done)
    placed = {"mem_type": {"asis": 0}} if "AssignMemoryType" in done else {}
    placed |= {"mem_id": 3} if "PreGraphProcess" in done else {}
    return program(*operations, tensors=[tensor(2, **placed)])


def compile_graph(options, log):
    """The passes that did their work."""
    config = json.loads(Path(os.environ["TILEFWK_CONFIG_PATH"]).read_text())["global"]
    dumps, done = Path(os.environ["TILE_FWK_OUTPUT_DIR"]), []
    log.write(records.plan(ORDER, "PVC2_OOO"))
    for index, name in enumerate(ORDER.split()):
        own = config["pass_strategies"]["PVC2_OOO"].get(name, {})
        switches = config["pass"]["default_pass_configs"] | own
        log.write(records.apply(name))
        if switches["disable_pass"] and not options.stubborn:
            log.write(records.skip(name) + records.runtime(name))
            continue
        if switches["dump_graph"]:
            records.dump(dumps, index, name, graph_after(done), None)
        if name == options.crash:
            os.kill(os.getpid(), signal.SIGKILL)
        if name == options.hang:
            if options.interrupt:
                os.kill(os.getppid(), signal.SIGINT)
            time.sleep(60)
        lacking = name == "CodegenPreproc" and set(options.needs) - set(done)
        if lacking or (name == "OoOSchedule" and "AddAlloc" not in done):
            error = records.line("Tensor[3] has no home. magic: 2, in COPY_IN[10]", level="ERROR")
            log.write(error + records.fail(name))
            sys.exit("the compile failed")
        done.append(name)
        if switches["dump_graph"]:
            records.dump(dumps, index, name, None, graph_after(done))
        log.write(records.runtime(name))
    return done


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--wrong", nargs="*", default=[], help="wrong if any of these ran")
    parser.add_argument("--needs", nargs="*", default=[], help="cannot compile without these")
    parser.add_argument("--crash")
    parser.add_argument("--hang")
    parser.add_argument("--interrupt", action="store_true", help="press Ctrl-C while it hangs")
    parser.add_argument("--stubborn", action="store_true", help="disable no pass")
    parser.add_argument("--flaky", type=Path, help="wrong only while this file is missing")
    parser.add_argument("--say", default="")
    options = parser.parse_args()
    print(options.say)
    path = Path(os.environ["ASCEND_PROCESS_LOG_PATH"], f"pypto-log-{os.getpid()}_1.log")
    with path.open("w", buffering=1) as log:
        done = compile_graph(options, log)
    if options.flaky and not options.flaky.exists():
        options.flaky.touch()
        sys.exit("wrong numbers")
    if set(options.wrong) & set(done):
        sys.exit("wrong numbers")


if __name__ == "__main__":
    main()
