"""Compiles a small kernel with the real PyPTO, on a CPU. `test_wheel.py` runs it."""

import argparse
import json
import os
import sys
from pathlib import Path

import pypto

parser = argparse.ArgumentParser()
parser.add_argument("--renumber", action="store_true", help="use up some magics first")
parser.add_argument("--no-shared-buffers", action="store_true", help="fail if a buffer is reused")
options = parser.parse_args()

pypto.set_host_options(compile_stage=pypto.CompStage(3))
pypto.pypto_impl.DeviceInit()
spare = [pypto.Tensor([8], pypto.DT_FP32, f"spare{i}") for i in range(7 * options.renumber)]
x, y = (pypto.Tensor([64, 64], pypto.DT_FP32, name) for name in "xy")
with pypto.function("scaled", x, y):
    for _ in pypto.loop(1, name="once", idx_name="i"):
        pypto.set_vec_tile_shapes(32, 64)
        squares = x * x
        y[:] = pypto.sqrt(squares + 1.0) / pypto.sum(squares, -1, True)

if options.no_shared_buffers:
    # Stands for a wrong result: what one optimisation does to the final program counts as a fault.
    leaves = sorted(Path(os.environ["TILE_FWK_OUTPUT_DIR"]).rglob("After_*_LEAF_*.json"))
    tensors = json.loads(leaves[-1].read_text())["functions"][0]["tensors"]
    sys.exit(any(t["mem_id"] not in (-1, t["rawtensor"]) for t in tensors))
