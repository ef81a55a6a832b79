"""Where PyPTO keeps its prose, and the words that its docs use."""

from functools import cache
from pathlib import Path
from typing import Any

# Folders under the passes folder that serve every pass alike.
PLUMBING_FOLDERS = ("pass_interface", "pass_mgr", "pass_log")
# The macro whose value each log line of a file carries.
LOG_MODULE_MACRO = "MODULE_NAME"
OPCODE_PREFIX = "OP_"
ACCESSOR_VERBS = ("Get", "Set", "Update")
# How a question on a state asks for its writers, or for its readers.
ASKS_WRITERS = (
    r"\b(?:sets?|writes?|creates?|generates?|assigns?|produces?)\b|设置|写|生成|创建|产生|赋值"
)
ASKS_READERS = r"\b(?:reads?|uses?|consumes?|needs?)\b|读|使用|用到|消费"

# Offered after a question that matches nothing, if the tree has passes for them.
EXAMPLE_TOPICS = {"en": ("graph partition", "memory reuse"), "zh": ("切图", "内存复用")}

USER_DOCS = "docs"
NOTES = ".agents"
DOC_SUFFIXES = (".md", ".rst", ".txt")
# Hundreds of pages on operators and installation. A path with a wanted word is read all the same.
SKIPPED_DOC_FOLDERS = ("api", "pypto_pro", "install", "contribute")
WANTED_DOC_WORDS = ("pass", "/config/")

# Patterns for the headings and row labels of a note on one pass.
GOAL_LABEL = (
    r"设计目标|功能(?:概述|描述|说明)?|职责|作用|用途|目的|概述|purpose|goal|overview|summary"
)
ROW_LABELS = {
    "files": r"(?:主要)?源文件|(?:main )?source(?: files?)?|files?",
    "folder": r"所属目录|folder|directory",
    "stage": r"(?:pipeline|所属)? ?(?:阶段|stage)",
    "after": r"前置(?:依赖)?(?: ?pass)?|prerequisites?|depends on|requires|runs after",
    "before": r"后置(?:消费|依赖)?(?: ?pass)?|consumers?|runs before",
}
# What may stand around a list of passes without changing its sense.
LIST_FILLER = r"硬?依赖|后续|直接策略(?:前驱|后继)为|等|和|与|及|\band\b|\betc\b"
# `A 之后` or `after A`; likewise before.
NEIGHBOURS = {
    "after": r"(?<!\w)(\w++) ?之后|\bafter (\w++)",
    "before": r"(?<!\w)(\w++) ?之前|\bbefore (\w++)",
}
DECLARED_RULE = r"硬依赖"
STOPS_AFTER = r"在此 ?Pass ?之?后终止|stops after this pass"
VALUE_WORDS = (
    r"减少|降低|提升|提高|节省|避免|摊薄|隐藏|消除.{0,12}(?:开销|写回)|影响并行度|防止"
    r"|\b(?:reduc(?:es|ing)|improves?|saves?|avoids?|hides?|shrinks?|speeds? up|fewer|so that"
    r"|prevents?)\b"
)
USE_WORDS = (
    r"适用于|适合|场景下|推荐使用|建议使用|主要用于|应当将"
    r"|\b(?:use (?:it|this)|useful (?:when|for)|applicable to|typical(?:ly)?|suits?)\b"
)


@cache
def table(name: str) -> dict[str, Any]:
    """One of the TOML files beside this module."""
    import tomllib

    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
