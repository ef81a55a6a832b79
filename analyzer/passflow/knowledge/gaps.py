"""The Chinese for what extraction says it could not evaluate. Quoted code stays as it is."""

import re

# `{}` stands for a name or for code, and `{gap}` for another of these phrases.
CHINESE = {
    "the constructor of {}: {gap}": "{} 的构造函数：{}",
    "the architectures of {}: {gap}": "{} 支持的架构：{}",
    "a dependency rule: {gap}": "依赖规则：{}",
    "the name of a strategy: {gap}": "策略名：{}",
    "the default strategy {gap}; the longest, {}, stands in for it": (
        "默认策略{}，暂以最长的 {} 代替"
    ),
    "the architectures of {}, which its constructor does not set": (
        "{} 支持的架构（未在构造函数中设置）"
    ),
    "the architectures of {} depend on {}": "{} 支持的架构取决于 {}",
    "a syntax error at {}": "{} 处有语法错误",
    "a syntax error": "语法错误",
    "a value that depends on {}": "取决于 {} 的值",
    "an array of {} items that is given only {}": "长度为 {} 的数组只给出了 {} 项",
    "an item that is not just an identifier and a pass": "不是“标识符加 Pass”形式的条目",
    "an item that is not a rule": "不是依赖规则的条目",
    "a part of the rule of {}": "{} 的依赖规则中的一部分",
    "the rule of {} depends on {}": "{} 的依赖规则取决于 {}",
    "no dependency rule was found": "未找到任何依赖规则",
    "a loop that does not end": "无法终止的循环",
    "a recursion that does not end": "无法终止的递归",
    "a function that may end without a result": "可能没有返回值的函数",
    "a function that returns nothing": "没有返回值的函数",
    "brackets that do not pair up: is the file cut off?": "括号不配对，文件可能被截断",
    "incomplete code": "不完整的代码",
    "code that could not be parsed": "无法解析的代码",
    "not a list of enumerators": "不是枚举值列表",
    "the name that {} gives itself": "{} 构造时传入的 Pass 名",
    "the class of {}, and so its stage and architectures": "{} 对应的类及其阶段和架构",
    "the enum {} is not in this file": "该文件中没有枚举 {}",
    "what turns an enumerator of {} into the name of a pass": "{} 枚举值到 Pass 名的映射",
    "nothing calls {}, so what it registers is left out": "{} 没有调用方，其注册的内容未计入",
    "no body of {} was found": "未找到 {} 的函数体",
    "where {} stops the passes": "{} 使编译停止的位置",
    "the parameter {}": "参数 {}",
    "the macro {}": "宏 {}",
    "the call {}": "调用 {}",
    "#if without #endif": "#if 缺少对应的 #endif",
    "#{} without #if": "#{} 缺少对应的 #if",
    "#{} that splits a block, so only its #if was read": "#{} 切开了代码块，只读取了 #if 分支",
    "{}, which is defined by itself": "{}（循环定义）",
    "{}, which the program may change": "{}（可能在运行时被修改）",
    "{} is registered only if {}": "{} 仅在 {} 成立时注册",
    "{} is neither true nor false": "{} 既不是 true 也不是 false",
    "{} is not registered": " {} 未注册",
    "is not set": "未设置",
    "{} has no {}": "{} 中没有 {}",
}
_HOLE = re.compile(r"\{(?:gap)?\}")
_NAME_OR_CODE = r"(`.*`|'.*'|\S+)"


def in_chinese(what: str) -> str:
    for english, chinese in CHINESE.items():
        holes = _HOLE.findall(english)
        start, *rest = map(re.escape, _HOLE.split(english))
        pattern = start + "".join(
            ("(.+)" if hole == "{gap}" else _NAME_OR_CODE) + words
            for hole, words in zip(holes, rest, strict=True)
        )
        if found := re.fullmatch(pattern, what, re.DOTALL):
            parts = zip(holes, found.groups(), strict=True)
            return chinese.format(*(in_chinese(p) if hole == "{gap}" else p for hole, p in parts))
    return what
