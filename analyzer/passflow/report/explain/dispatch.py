"""What was given to `explain`: names, an error code, a function, a log or a question."""

import re
from collections.abc import Sequence

from msgspec import structs

from passflow.errors import PassflowError
from passflow.knowledge import diagnostics as known
from passflow.lookup.log_lines import Paste, read_paste
from passflow.lookup.names import functions_named
from passflow.model import Place, message
from passflow.model.words import HAN
from passflow.report.explain import error_codes, logs
from passflow.report.explain.answers import Answer
from passflow.report.explain.by_name import FileAnswer, about_names
from passflow.report.explain.functions import about_function, frame_in
from passflow.report.explain.opcodes import about_like, about_siblings, opcode_named
from passflow.report.explain.questions import about_question, about_topic
from passflow.report.explain.short import ShortAnswer
from passflow.report.explain.states import StateAnswer
from passflow.report.explain.subjects import Subject, SubjectFinder, ambiguous, unquoted
from passflow.report.view import PipelineView
from passflow.workspace import Workspace

_MOST_FUNCTIONS = 2
_ONE_NAME = re.compile(r"[\w:.~/\\>-]+(?:\(.*\)(?: const)?)?", re.ASCII)


def explain(
    view: PipelineView, workspace: Workspace, typed: Sequence[str], like: Sequence[str] = ()
) -> list[Answer]:
    """A name of the model comes first. What is none is tried as the other things."""
    if like:
        if len(typed) != 1:
            raise PassflowError(message("failures.error.like_count"))
        return [about_like(view, workspace, unquoted(typed[0]), [unquoted(old) for old in like])]
    names, text = SubjectFinder(view.model, workspace.tree), " ".join(typed).strip()
    if not any(each.isalnum() for each in text):
        raise PassflowError(message("explain.error.no_name"))
    is_sentence = len(typed) == 1 and not _ONE_NAME.fullmatch(unquoted(text))
    meanings = [names.find(each, strictly=is_sentence) for each in typed[:3]]
    if all(meanings):
        if len(typed) > 2:
            raise PassflowError(message("explain.error.count"))
        answers = about_names(view, typed, meanings)
        return [more for each in answers for more in _completed(view, workspace, each, text)]
    if len(typed) == 1 and re.search(known.RUN_PATH, text):
        raise PassflowError(message("failures.error.file", path=text))
    if len(typed) == 1 and not is_sentence:
        if answers := _about_word(view, workspace, unquoted(text)):
            return answers
        raise names.unknown(text, _other_names(view, workspace))
    answers = _about_text(view, workspace, names, text)
    if _is_a_misspelt_pair(typed, meanings) and all(isinstance(a, ShortAnswer) for a in answers):
        raise names.unknown(typed[meanings.index([])])
    if answers:
        return answers
    if topic := about_topic(view, workspace, text):
        return [topic]
    raise PassflowError(message("failures.error.nothing"))


def is_asked_in_chinese(typed: Sequence[str]) -> bool:
    """Chinese in a path or in a pasted log says nothing of its reader."""
    text = " ".join(typed).strip()
    words = (word for word in text.split() if not re.search(r"[/\\].*\.\w", word))
    return any(map(HAN.search, words)) and "\n" not in text and not re.search(known.RECORD, text)


def _is_a_misspelt_pair(typed: Sequence[str], meanings: list[list[Subject]]) -> bool:
    return len(typed) == 2 and any(meanings) and not HAN.search("".join(typed))


def _completed(view: PipelineView, workspace: Workspace, answer: Answer, text: str) -> list[Answer]:
    """With what the model does not hold: where an opcode is missing, and what a line prints."""
    if isinstance(answer, StateAnswer) and answer.state.kind == "opcode":
        return [structs.replace(answer, like=about_siblings(view, workspace, answer.state.name))]
    if isinstance(answer, FileAnswer) and (line := re.search(known.PLACE, text)):
        paste = read_paste(
            str(Place(line["file"], int(line["line"]))), workspace.diagnostics.statements
        )
        if paste and (here := [m for m in paste.found if m.statement.source.file == answer.file]):
            return [answer, logs.about_log(view, workspace, paste._replace(found=here))]
    return [answer]


def _about_word(view: PipelineView, workspace: Workspace, word: str) -> list[Answer]:
    codes = workspace.diagnostics.codes
    if named := error_codes.codes_named(word, codes):
        return [*error_codes.about_codes(view, workspace, named)]
    if re.fullmatch(known.CODE, word):
        raise error_codes.unknown_code(word, codes)
    if view.model.declared_only:
        return []
    if opcode := opcode_named(word, view, workspace):
        return [like] if (like := about_siblings(view, workspace, opcode)) else []
    functions = functions_named(word, workspace.code_map().routines())
    if len(functions) > _MOST_FUNCTIONS and not view.everything:
        raise ambiguous(word, (overloads[0].name for overloads in functions))
    return [about_function(view, workspace, overloads) for overloads in functions]


def _other_names(view: PipelineView, workspace: Workspace) -> list[str]:
    functions = [] if view.model.declared_only else workspace.code_map().routines()
    return [*(each.name for each in functions), *(c.name for c in workspace.diagnostics.codes)]


def _about_text(
    view: PipelineView, workspace: Workspace, names: SubjectFinder, text: str
) -> list[Answer]:
    """A sure quote beats a question, and a question a doubtful quote."""
    paste = read_paste(text, workspace.diagnostics.statements)
    if paste and _is_quote(paste):
        return [logs.about_log(view, workspace, paste)]
    for number in re.finditer(known.CODE, text):
        if not paste or paste.found[0].fit == "similar":
            return _about_word(view, workspace, number[0])
    if frame := frame_in(text, view, workspace):
        return [about_function(view, workspace, frame)]
    is_log = bool(re.search(known.RECORD, text))
    if not is_log and (answers := about_question(view, workspace, names, text, paste is None)):
        # A name among a message's values asks nothing.
        is_value = paste and paste.found[0].fit != "similar" and isinstance(answers[0], ShortAnswer)
        if not (is_value and _is_failure(paste)):
            return answers
    if paste and (is_log or paste.found[0].letters >= known.FEWEST_LETTERS):
        return [logs.about_log(view, workspace, paste)]
    if is_log:
        raise PassflowError(message("failures.error.log"))
    words = (
        word for word in re.findall(r"[\w:]+", text, re.ASCII) if re.search("[a-z_][A-Z]", word)
    )
    return next(filter(None, (_about_word(view, workspace, word) for word in words)), [])


def _is_quote(paste: Paste) -> bool:
    _, fit, letters = paste.found[0]
    if paste.record.is_marked:
        return fit != "similar"
    is_long = fit != "similar" and letters >= known.SURE_LETTERS
    return is_long or (fit == "words" and _is_failure(paste))


def _is_failure(paste: Paste | None) -> bool:
    return paste is not None and any(
        match.statement.level in logs.FAILING and match.letters >= known.FEWEST_LETTERS
        for match in paste.found
    )
