"""The switches that reports point their readers to, and the calls that they leave out."""

# The per-pass switch that a check waits for. The other checks always run.
CHECK_SWITCHES = {"PreCheck": "pre_check", "PostCheck": "post_check"}

# A function whose name starts with one of these words only reports, so it is no key logic.
REPORTING_VERBS = ("Log", "Print", "Dump")

# The last parts of the keys of options that make a compile dump its graphs, handiest first.
DUMP_OPTIONS = ("compile_debug_mode", "dump_pass_graph", "dump_graph")

# Fields stand here without their trailing underscore, which has come and gone.
# How one gets from an operation to its tensors, and from a tensor to its operations.
NEIGHBOURS = {
    "iOperand": "input",
    "oOperand": "output",
    "producers": "producer",
    "consumers": "consumer",
}

# Fields with which the IR keeps its own books. That a pass writes one says nothing of its work.
BOOKKEEPING = (
    "isDeleted",
    "sorted",
    "opPosition",
    "opPositionAfterOOO",
    "operationHash",
    "tensorMap",
    "function",
    "opcode",
    "opmagic",
    "magic",
    "producers",
    "consumers",
    "attributes",
    "commentList",
    "linearArgList",
    "paramConfigs",
)
BOOKKEEPING_CLASSES = ("TensorMap", "HypercubeOverlapChecker", "HypercubeOverlapCheckerBlock")

# The clauses of a purpose that tell what comes after the pass, and not what it does.
OTHERS_WORK = r"在[^，。；]{2,40}?(?<!之)之?前，|\bahead of [^,.;]*|^before [^,.;]*,"

OWN_ATTRIBUTE = "opAttribute"

# What a write of one of these fields does to the graph.
STRUCTURAL_WRITES = {
    "iOperand": "rewires",
    "oOperand": "rewires",
    "operations": "reorders",
    "isDeleted": "deletes",
}

# How a message goes on once it has said what is wrong, and messages that tell of no graph.
ADVICE = r"[;,.:]?\s*[Pp]lease\b.*"
INTERNAL_ERRORS = (
    r"(?i)\bnull|not (been )?initiali[sz]ed|^(failed to|cannot find|(create|get) .* failed)"
)

# The state whose first setting tells how far a compile has come, for each key of `pass.reached`.
MILESTONES = {
    "tiled": "Function::graphType_",
    "placed": "LogicalTensor::memoryTypeOriginal_",
    "partitioned": "Operation::subgraphID_",
    "copies": "Opcode::OP_COPY_IN",
    "leaves": "Function::rootFunc_",
    "scheduled": "Function::pipeEndTime",
    "synchronised": "Operation::syncQueue_",
}

# The value of an id or an index that stands for none.
NO_ID = r"-1|INVALID_\w+"
