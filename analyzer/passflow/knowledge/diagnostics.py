"""How PyPTO logs, numbers its errors and documents them, and how its users ask about them."""

from passflow.knowledge import layout

# Macros, by what their names hold. The first level that fits counts.
LEVELS = {
    "assertion": r"ASSERT|CHECK",
    "error": r"ERROR|LOGE",
    "warning": r"WARN|LOGW",
    "debug": r"DEBUG|LOGD",
    "info": r"LOG|INFO",
}

ERROR_HEADER = r"err(?:or)?(?:_codes?)?\.h$"
CODE_PREFIX = "F"
CODE_DIGITS = 5
CODE = r"(?<![0-9A-Za-z_])(?:0[xX])?[Ff]([0-9A-Fa-f]{5})(?![0-9A-Za-z_])"
BARE_CODE = r"(?i:0x)?(?i:F)?([0-9A-Fa-f]{5})U?"

TROUBLESHOOTING = r"trouble_?shooting"
ADVICE_LABELS = {
    "description": r"(?:错误|问题|现象)?(?:描述|现象|含义)|description|symptoms?",
    "causes": r"(?:可能|常见|问题)?原因|行为|(?:possible )?causes?",
    "remedies": r"(?:处理|解决|排查|定位)(?:方式|方法|方案|步骤|建议|办法)"
    r"|solutions?|remed(?:y|ies)",
}

FORMAT = r"%[-+#0-9.*]*(?:hh|ll|[hlzjt])?(?:[diuoxXfegscp]|$)"
VALUE = rf"{FORMAT}|\{{\}}|…"
"""What stands for a value in a message as it is written or quoted."""

# The parts of a log line that are not its message.
RECORD = r"\[(?:ERROR|WARN(?:ING)?|INFO|DEBUG|EVENT) ?\]"
RUN_PATH = r"\A\S+\.(?:log|txt|out)(?:\.gz)?\Z"
FAILURE = r"\[ERROR ?\]|(?i:errcode): ?F|(?:ASSERT|CHECK) FAILED"
TRACEBACK = r"File \"|#\d+ |\S+\.so\b|raise "
"""The start of a line of a Python or C++ stack."""
PLACE = r"(?P<file>[\w.-]+\.(?:cpp|cc|h|hpp))(?::|, line )(?P<line>\d{1,7})"
PREFIXES = (
    rf"^.*?{RECORD}\s*(?:\w+\(\d+[^()]*\):)?",
    r"^\s*\d{4}-\d\d-\d\d[ T-][\d:.]+",
    rf"^\s*\[?(?:[\w./-]*/)?{PLACE}\]?:?",
    r"^\s*\[[A-Z_]+\]:",
    r"^.*?(?i:errcode): ?F\w{5}!?(?: Enum: [\w:]+\.?)?",
    r"^\s*\[\w+\.[A-Z]\w+\]:",
    r",? func [^,]+, file \S+, line \d+.*$",
)
FIRST_SUSPECTS = layout.PASSES
"""Of statements with the same words, those in this folder are offered first."""
PASS_FAILED = r"Run pass [<\[]([\w.:-]+)[>\]] failed"
SOME_PASS_FAILED = r"(?i)\bpass\b.*\bfailed"
"""What Python's exception says. Which pass, and why, is only in the log."""
FRAME = r"(?:\.so[.\d]*\(|\bin |#\d+ +)(\w++(?:::~?\w++)+) ?\("
"""A function in a backtrace."""
MOST_FRAMES = 40
PASSED_ON = r"(?:[\w:.>-]*[:.>])?(\w+)\([^&|]*\)\s*(?:!=\s*SUCCESS|==\s*FAILED)"
"""A test of whether a call has failed."""

DEAD_CODE = r"(?i)dead_?(?:op|code)"
"""In the name of a file or function that deletes whatever nothing uses."""

OPPOSITE_WORDS = {"IN": "OUT", "OUT": "IN", "MOVEIN": "MOVEOUT", "MOVEOUT": "MOVEIN"}
"""Opcodes that differ so are often named together, and yet need opposite handling."""

# The words of a short question. The first kind that fits counts.
SYMPTOMS = {
    "hangs": r"\b(?:hang\w*|hung|stuck|stall\w*|freez\w+|frozen|forever|time[sd]? ?out|slow"
    r"|never (?:ends|finishes|returns)|(?:endless|infinite) loop)\b"
    r"|卡[住死在了]|挂[住死起]|死循环|超时|不动|很慢|太慢|无响应|没反应",
    "crashes": r"\b(?:crash\w*|seg(?:mentation )?fault\w*|sig(?:segv|abrt)|core ?dump\w*|abort\w*"
    r"|die[sd])\b|崩|段错误|挂[了掉]|闪退",
    "wrong": r"\b(?:wrong|incorrect|precision|accuracy|mismatch\w*|nan)\b"
    r"|精度|(?:结果|数值|输出)(?:不对|错|不一致|异常)|算错",
    "fails": r"\b(?:fail\w*|errors?|refus\w+|reject\w*|stop\w*|break\w*|broke\w*)\b"
    r"|失败|报错|出错|不过|拒绝|中断|停在",
}
SIDES = {"after": r"\b(?:after|past|following)\b|后", "before": r"\bbefore\b|前"}
ACTIONS = {
    "deletes": r"\b(?:delet|remov|eras|eliminat|clear|drop)\w*|删|移除|消除|去掉|去除|清除|清掉",
    "converts": r"\b(?:convert|turn|replac|lower|becom|rewrit)\w*|转换|转成|转为|变成|替换|改成",
    "creates": r"\b(?:creat|insert|add|generat|emit|produc|mak|made|set|writ|wrote|assign|chang"
    r"|modif|updat|decid)(?:e|es|s|ed|ing|ies|y|ten)?\b|\bcomes? from\b"
    r"|创建|插|生成|产生|添加|新增|设置|写|赋值|改|分配|决定|哪来|哪里来",
    "reads": r"\b(?:read|us|consum|need|test|check|handl|match)(?:e|es|s|ed|ing)?\b|\blooks? for\b"
    r"|读|使用|用到|用了|消费|依赖|处理|检查|判断",
}
FILLER = (
    r"\b(?:the|a|an|my|it|is|are|was|why|what|how|do|does|i|to|in|on|of|and|with|when|gives?|gets?"
    r"|compil\w+|kernel|pypto|pass(?:es)?|results?|numbers?|output|build|core|just|keeps)\b"
    r"|编译|算子|为什么|怎么办?|怎么回事|如何|定位|排查|问题|结果|一直|时|了|的|我|有|\W"
)
"""Words that leave a symptom as general as it was."""
IDLE_WORDS = frozenset(
    {"op", "is", "to", "in", "out", "of", "id", "the", "from", "tensor", "operation", "function"}
    | {"count", "num", "size", "index", "idx", "type", "list", "total", "attr", "graph"}
)
"""That a message and a state's name share one of these says nothing."""
FEWEST_LETTERS = 10
"""Of a message, for text that has no other mark of a log."""
SURE_LETTERS = 20
