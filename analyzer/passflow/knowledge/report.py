"""The switches that reports point their readers to, and the calls that they leave out."""

# The per-pass switch that a check waits for. The other checks always run.
CHECK_SWITCHES = {"PreCheck": "pre_check", "PostCheck": "post_check"}

# A function whose name starts with one of these words only reports, so it is no key logic.
REPORTING_VERBS = ("Log", "Print", "Dump")

# The last parts of the keys of options that make a compile dump its graphs, handiest first.
DUMP_OPTIONS = ("compile_debug_mode", "dump_pass_graph", "dump_graph")

# How one gets from an operation to its tensors, and from a tensor to its operations.
NEIGHBOURS = {
    "iOperand": "input",
    "oOperand": "output",
    "producers_": "producer",
    "consumers_": "consumer",
}

# Fields with which the IR keeps its own books. That a pass writes one says nothing of its work.
BOOKKEEPING = (
    "isDeleted_",
    "sorted_",
    "opPosition_",
    "opPositionAfterOOO_",
    "operationHash_",
    "tensorMap_",
    "function_",
    "opcode_",
    "opmagic",
    "magic",
    "producers_",
    "consumers_",
    "attributes",
    "commentList_",
    "paramConfigs_",
)
BOOKKEEPING_CLASSES = ("TensorMap", "HypercubeOverlapChecker", "HypercubeOverlapCheckerBlock")

# The clauses of a purpose that tell what comes after the pass, and not what it does.
OTHERS_WORK = r"在[^，。；]{2,40}?(?<!之)之?前，|\bahead of [^,.;]*|^before [^,.;]*,"
