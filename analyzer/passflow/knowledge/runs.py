"""What a real compile leaves behind: its log lines, the names of its dumps and their keys."""

import re

LOG_LEVEL = "ASCEND_GLOBAL_LOG_LEVEL=1"
DUMP_OPTION = "pypto.set_debug_options(compile_debug_mode=1)"

# Each pattern starts with plain text, which lets the search skip ahead, and is of bounded length.
LONGEST_MATCH = 2048
APPLY = rb"Apply pass <([\w.:-]{1,200})> on function: ([^\r\n]{1,600}?)\.(?![\w.])"
# What is left of that line when the rest has been cut off, or wrapped beyond repair.
BROKEN_APPLY = (
    rb"Apply pass <(?![\w.:-]{1,200}> on function: [^\r\n]{1,600}?\.(?![\w.]))[^\n]{0,900}\n"
)
RUNTIME = (
    rb"Runtime of pass ([\w.:-]{1,200}) for"
    rb"(?: program [^\r\n]{0,600}?function ([^\r\n]{1,600}?) is (\d{1,15}) us)?"
)
SKIPPED = rb"Pass \[([\w.:-]{1,200})\] is skipped"
FAILED = rb"Run pass [<\[]([\w.:-]{1,200})[>\]] failed"
STOPPED = rb"Compile stage terminates after (\w{1,200})\."
# Logged at every stage that does not reach code generation, whatever it says.
NO_CODEGEN = rb"Compile stage terminates after execution graph generation"
STRATEGY = rb"Strategy < ([\w.:-]{1,200}) > is found"
PLANNED = rb"Pass instance {1,200}<([\w.:-]{1,200})> configs"
REGISTERED = rb"Register pass: "
ERROR = rb"\[ERROR\]([^\r\n]{0,600})"

THREAD_MARK = b"PYPTO("
"""The id of the logging thread follows this, up to the closing bracket."""
ERROR_PREFIX = re.compile(r"^ *\w+\(\d+\):[\d :.-]*(\[[^\]]*\])(?:\[[^\]]*\]:?){0,2}")
"""What precedes an error's message. The group is the C++ file and line."""

_PACKED = r"(?:\.(?:gz|bz2|xz|zst|zip|7z))?"
OWN_LOG = re.compile(rf"pypto-log-(\d+)_.*\.log{_PACKED}")
"""A process starts a new file every 20 MiB. The group is its id."""
OTHER_LOG = re.compile(rf".*\.(log|txt|out)([.-]\d+)?{_PACKED}", re.IGNORECASE)
ARCHIVE = re.compile(r".*\.(zip|7z|rar|tgz|tar(\.\w+)?)", re.IGNORECASE)

STRATEGY_FOLDER = re.compile(r"Strategy_\d+_(.+)")
PASS_FOLDER = re.compile(r"Pass_\d+_.+")
DUMP_FILE = re.compile(
    r"(?P<side>Before|After)_(?P<index>[0-9]{1,4})_(?P<rest>.+?)"
    r"(?P<part>_ROOT|_Root_|_LEAF_program_id_\d+_\d+)?\.(?P<suffix>json|tifwkgr)(?:\.gz)?"
)
"""`rest` is the pass's identifier and the function's name, joined by an underscore."""

# The tables of a dumped function, and the key that identifies a row in each.
OPERATIONS, TENSORS, RAW_TENSORS = "operations", "tensors", "rawtensors"
TABLES = {OPERATIONS: "opmagic", TENSORS: "magic", RAW_TENSORS: "rawmagic"}
FUNCTION = "function"
FUNCTION_ID = "funcmagic"
FUNCTION_NAME = "func_magicname"
NESTED = ("op_attr", "mem_type")
"""Keys whose own keys are separate fields."""

ROW_NAMES = {OPERATIONS: "op", TENSORS: "tensor", RAW_TENSORS: "rawtensor", FUNCTION: FUNCTION}

# Fields, under their row's name and their key.
OPCODE = "op.opcode"
ATTRIBUTES = "op.op_attr"
INPUTS, OUTPUTS = "op.ioperands", "op.ooperands"
RAW_TENSOR = "tensor.rawtensor"
MEMORY_ID = "tensor.mem_id"
MEMORY_TYPE = "tensor.mem_type.asis"
GRAPH_TYPE, LEAF_GRAPH = "function.graphtype", 3
TENSOR_LABEL = ("rawtensor.symbol", "rawtensor.datatype", "tensor.shape", MEMORY_TYPE)
REFERENCES = {INPUTS: TENSORS, OUTPUTS: TENSORS, RAW_TENSOR: RAW_TENSORS}
"""The fields that hold magics, and of which table."""

# The first members of two enums. Those after them have changed places between releases.
_MEMORY_TYPES = (
    *("UB", "L1", "L0A", "L0B", "L0C", "FIX", "FIX_QUANT_PRE", "FIX_RELU_PRE", "FIX_RELU_POST"),
    *("FIX_QUANT_POST", "FIX_ELT_ANTIQ", "FIX_MTE2_ANTIQ", "BT", "L2", "L3", "DEVICE_DDR"),
    *("HOST1", "FAR1", "FAR2", "WORKSPACE", "VECTOR_REG", "L0AMX", "L0BMX"),
)
_DATA_TYPES = (
    *("INT4", "INT8", "INT16", "INT32", "INT64", "FP8", "FP16", "FP32", "BF16", "HF4", "HF8"),
    *("UINT8", "UINT16", "UINT32", "UINT64", "BOOL", "DOUBLE"),
)
ENUMERATORS = {
    MEMORY_TYPE: ("MEM_", _MEMORY_TYPES),
    "tensor.mem_type.tobe": ("MEM_", _MEMORY_TYPES),
    "rawtensor.datatype": ("DT_", _DATA_TYPES),
}
"""By field, the enumerators' common prefix and their names."""

# A symbolic scalar is a list in prefix order: its kind, then a number, a name, or an operator.
SYMBOLIC_FIELDS = ("tensor.dynvalidshape", "tensor.dynoffset")
SCALAR_KINDS = dict(enumerate(("immediate", "symbol", "expression")))
SCALAR_OPERATORS: dict[int, tuple[str, int | None, int]] = dict(
    enumerate(
        (
            *((sign, 1, 7) for sign in "+-!"),
            *((sign, 2, 5) for sign in "+-"),
            *((sign, 2, 6) for sign in "*/%"),
            *((sign, 2, 3) for sign in ("==", "!=")),
            *((sign, 2, 4) for sign in ("<", "<=", ">", ">=")),
            *((name, 2, 0) for name in ("min", "max")),
            *((name, None, 0) for name in ("", "min", "max")),
            ("&&", 2, 2),
            ("||", 2, 1),
        )
    )
)
"""The sign, the number of operands and the precedence. With None, the list gives the number.
With precedence 0 it is a function; one without a name is named by its first operand."""
OPERATION_ATTRIBUTE = "op.attr"
SCALAR_OPERAND, PARAMETER_OPERAND = 1, 2
"""In a copy's attribute, one of these tags stands before each offset and extent."""

# Copies of other keys, counters, hashes, source positions, and values worked out while dumping.
NOT_STATE = frozenset(
    (
        *("kind", "static", "file", "line", "backtrace", "hash", "calleehash", "program_funcmagic"),
        *("_opseed", "_rawid", "_funcid", "parent_funcmagic", "func_magicname", "rawname"),
    )
)

# The C++ members behind each key; a write to any of them can change it.
FIELDS = {
    "op.ioperands": ("Operation::iOperand",),
    "op.ooperands": ("Operation::oOperand",),
    "op.subgraphid": ("Operation::subgraphID_",),
    "op.latency": ("Operation::latency_",),
    "op.in_param_loc": ("Operation::inParamLocation_",),
    "op.out_param_loc": ("Operation::outParamLocation_",),
    "op.sync_queue": ("Operation::syncQueue_",),
    "op.tile": ("Operation::tileShape_", "Operation::isTileOp_"),
    "op.attr": ("Operation::opAttribute_",),
    "op.invoke_info": ("CallOpAttribute::invokeInfo_",),
    "op.semantic_label": ("Operation::semanticLabel_",),
    "op.mixSubgraphCore": ("MixSubgraphFields::aivCore",),
    "tensor.offset": ("LogicalTensor::offset",),
    "tensor.shape": ("LogicalTensor::shape",),
    "tensor.validshape": ("LogicalTensor::oriShape",),
    "tensor.nodetype": ("LogicalTensor::nodetype",),
    "tensor.rawtensor": ("LogicalTensor::tensor", "RawTensor::rawmagic"),
    "tensor.storage": ("LogicalTensor::storage_",),
    "tensor.need_alloc": ("OpAttributeKey::needAlloc",),
    "tensor.subgraph_boundary": ("LogicalTensor::isSubGraphBoundary",),
    "tensor.subgraphid": ("LogicalTensor::subGraphID",),
    "tensor.mem_range": ("TileRange::start", "TileRange::end"),
    "tensor.life_range": ("TileRange::lifeStart", "TileRange::lifeEnd"),
    "tensor.mem_id": ("TileRange::memId",),
    "tensor.mem_type.asis": ("LogicalTensor::memoryTypeOriginal_",),
    "tensor.mem_type.tobe": ("LogicalTensor::memoryTypeToBe_",),
    "tensor.dynoffset": ("LogicalTensor::dynOffset_",),
    "tensor.dynvalidshape": ("LogicalTensor::dynValidShape_",),
    "rawtensor.datatype": ("RawTensor::datatype",),
    "rawtensor.format": ("RawTensor::format",),
    "rawtensor.rawshape": ("RawTensor::rawshape",),
    "rawtensor.ori_rawshape": ("RawTensor::oriRawshape",),
    "rawtensor.actual_rawmagic": ("RawTensor::actualRawmagic",),
    "rawtensor.symbol": ("RawTensor::symbol",),
    "function._total_subgraph_count": ("Function::totalSubGraphCount_",),
    "function.functype": ("Function::functionType_",),
    "function.graphtype": ("Function::graphType_",),
    "function.incasts": ("Function::inCasts_",),
    "function.outcasts": ("Function::outCasts_",),
    "function.global_tensors": ("Function::globalTensors_",),
    "function.root_func_magic": ("Function::rootFunc_",),
    "function.programs": ("Function::programs_",),
    "function.topo": ("Function::topoInfo_",),
    "function.subfunc_param": ("Function::parameter_",),
    "function.leaf_func_attr": ("Function::leafFuncAttr_", "LeafFuncAttribute::coreType"),
    "function.aic_ready_subgraph_ids": ("Function::readySubGraphIds_",),
    "function.aiv_ready_subgraph_ids": ("Function::readySubGraphIds_",),
    "function.aicpu_ready_subgraph_ids": ("Function::readySubGraphIds_",),
}

# A key that dumps a whole object changes with any member of the classes whose names end so.
OBJECTS = {
    "op.attr": ("OpAttribute",),
    "op.sync_queue": ("OpSyncQueue",),
    "op.invoke_info": ("SubfuncInvokeInfoTy",),
    "tensor.storage": ("Storage",),
    "function.subfunc_param": ("SubfuncParam",),
}

# The member that holds a key's own member. A write to it may or may not reach that one.
HOLDERS = dict.fromkeys(
    ("tensor.mem_range", "tensor.life_range", "tensor.mem_id"), "LogicalTensor::memoryrange"
)

# What a key holds until something sets it, besides null and an empty list.
UNSET = {
    "op.subgraphid": -1,
    "tensor.subgraph_boundary": False,
    "tensor.mem_id": -1,
    "tensor.mem_range": [0, 0],
    "tensor.life_range": [-1, -1],
    "function._total_subgraph_count": 0,
}

OPERAND_MEMBERS = {"Operation::iOperand": INPUTS, "Operation::oOperand": OUTPUTS}
PRODUCERS_MEMBER, CONSUMERS_MEMBER = "LogicalTensor::producers_", "LogicalTensor::consumers_"
OPCODE_PREFIX = "Opcode::OP_"
OPCODE_FIELD = "Operation::opcode_"
DELETED_FIELD = "Operation::isDeleted_"
UNDELETES = (DELETED_FIELD, "0")
OPERATION_LIST = "Function::operations_"

# Opcodes that a dump spells otherwise than the enum does, case and punctuation apart.
OPCODE_SPELLINGS = {
    "COMP_SWAP": "COMPARE_SWAP",
    "CONV_D2S": "CUBE_CONV_D2S",
    "CONCAT_C": "CUBE_CONCAT_C",
    "IMG2COL": "LOAD3D_CONV",
    "LOAD2D": "LOAD2D_CONV",
    "UB_TO_UB": "COPY_UB_TO_UB",
    "L0C_COPY_L1": "L0C_TO_L1",
    "OP_DUMP": "PRINT",
    **{
        f"FIX_COPY_IN{kind}": f"L1_TO_FIX{kind}"
        for kind in (
            *("", "_QUANT_PRE", "_QUANT_POST", "_RELU_PRE", "_RELU_POST"),
            *("_ELT_ANTIQ", "_MTE2_ANTIQ"),
        )
    },
}

# What differs between two compiles of one kernel that are merely numbered differently.
GROUP_FIELDS = {
    "op.subgraphid": "subgraph",
    "tensor.subgraphid": "subgraph",
    MEMORY_ID: "memory",
    RAW_TENSOR: RAW_TENSORS,
    "rawtensor.actual_rawmagic": RAW_TENSORS,
}
"""Fields whose number only says which rows belong together, and what they then share."""
NUMBERED_FIELDS = frozenset(("op.invoke_info",))
NUMBER_IN_VALUE = re.compile(rb"(?<=sym_)\d+(?=_dim)|(?<=\$)\d+|(?<=_BUF)\d+|(?<=^\[)\d{12,}")
"""A tensor's magic in a symbol, a counter in a name, or the hash that a call starts with."""
BOUNDARIES = ("function.incasts", "function.outcasts")

# How error messages name an operation or a tensor.
ID_IN_ERROR = re.compile(
    r"(?P<word>(?i:(?:raw )?\b[a-z_]*(?:tensor|magic|operation|cast)|(?<![a-z])op)|(?<=[a-z])Op"
    r"|\b[A-Z][A-Z0-9_.]+(?=\[))"
    r"[ :=]{0,3}[\[(]?(?P<id>\d{1,10})\b"
)
ERROR_PLACE = re.compile(r"\[([^\]:]+):(\d+)\] (.*)")
