"""What the formats share: the closing line, a finding as plain text, and its fingerprint."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from passflow.lint import LintResult
from passflow.model import Finding, Lang
from passflow.model.finding import SEVERITIES, Repair

SEVERITY_ZH = {"error": "错误", "warning": "警告", "note": "提示"}


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def summary(result: LintResult, lang: Lang) -> str:
    """One line: what was found, what was left out, and how much was analysed."""
    return _summary_zh(result) if lang == "zh" else _summary_en(result)


def _summary_en(result: LintResult) -> str:
    seen, tally = result.analysed, Counter(found.severity for found in result.findings)
    found = ", ".join(count(tally[s], s) for s in SEVERITIES if tally[s]) or "No findings"
    if result.base:
        found += f" new since {result.base[:9]}"
    aside = ", ".join(
        f"{number} {what}"
        for number, what in zip(_left_out(result), ("older", "accepted", "excluded"), strict=True)
        if number
    )
    read = [
        count(seen.strategies, "strategy", "strategies"),
        count(seen.passes, "pass", "passes"),
        count(seen.declared_rules, "rule"),
    ]
    if not seen.declared_only:
        read += [count(seen.states, "state"), count(seen.files, "file")]
    gaps = [
        count(number, what)
        for number, what in zip(_gaps(result), ("declaration", "call", "file"), strict=True)
        if number
    ]
    return (
        f"{found}{f' ({aside})' if aside else ''}. Analysed {', '.join(read)}"
        f"{' (declared facts only)' if seen.declared_only else ''}; "
        f"{'unresolved: ' + ', '.join(gaps) if gaps else 'nothing unresolved'}."
    )


def _summary_zh(result: LintResult) -> str:
    seen, tally = result.analysed, Counter(found.severity for found in result.findings)
    found = "、".join(f"{tally[s]} 个{SEVERITY_ZH[s]}" for s in SEVERITIES if tally[s])
    if result.base:
        found = f"相对 {result.base[:9]} " + (f"新增 {found}" if found else "没有新增问题")
    aside = "，".join(
        f"{what} {number} 个"
        for number, what in zip(_left_out(result), ("原有", "已接受", "已排除"), strict=True)
        if number
    )
    read = f"{seen.strategies} 个策略、{seen.passes} 个 pass、{seen.declared_rules} 条规则"
    read += "（仅声明）" if seen.declared_only else f"、{seen.states} 项状态、{seen.files} 个文件"
    gaps = "、".join(
        f"{number} {what}"
        for number, what in zip(_gaps(result), ("处声明", "处调用", "个文件"), strict=True)
        if number
    )
    return (
        f"{found or '未发现问题'}{f'（{aside}）' if aside else ''}。已分析 {read}；"
        f"{'未能解析 ' + gaps if gaps else '全部解析成功'}。"
    )


def _left_out(result: LintResult) -> tuple[int, int, int]:
    return result.preexisting, len(result.accepted), result.excluded


def _gaps(result: LintResult) -> tuple[int, int, int]:
    seen = result.analysed
    return len(seen.unresolved), seen.unresolved_calls, len(seen.skipped_files)


def repair_line(repair: Repair, is_first: bool, lang: Lang) -> str:
    """A repair that was tried on the model is a fix; any other is help."""
    if lang == "zh":
        head = ("修复" if is_first else "或者") + "（已验证）" if repair.edits else "建议"
        return f"{head}：{repair.message_zh}"
    head = ("fix" if is_first else "or") + " (checked)" if repair.edits else "help"
    return f"{head}: {repair.message}"


def details(finding: Finding, lang: Lang, places: bool = True) -> list[str]:
    """The message, the other places and the repairs, a line each."""
    lines = [finding.say(lang)]
    lines += [f"{related.place}: {related.say(lang)}" for related in finding.related if places]
    for at, repair in enumerate(finding.repairs):
        lines += filter(None, (repair_line(repair, at == 0, lang), repair.code))
    return lines


def fingerprints(findings: Iterable[Finding]) -> list[str]:
    """A different one for each finding. It stays the same when lines shift."""
    seen: Counter[str] = Counter()
    found = []
    for finding in findings:
        identity = "\0".join((finding.rule, finding.source.file, *finding.faults))
        seen[identity] += 1
        data = f"{identity}\0{seen[identity]}".encode(errors="replace")
        found.append(hashlib.sha256(data).hexdigest()[:32])
    return found
