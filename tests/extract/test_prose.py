import random

from passflow.extract.prose import doc_files
from passflow.extract.prose.code import read_code_prose
from passflow.extract.prose.docs import read_doc
from passflow.source.folder import FolderTree
from tests.helpers import write

CODE = """/* Copyright (c) somebody.
 * All rights are kept. */
#include "passes/fold.h"
#define MODULE_NAME "FoldTwins"
#if 0
void Old::Gone() { LOG("never said"); }
#endif
void FoldTwins::MergeL0CPairs() {  // 合并分支
    char quote = '"';
    LOG("Pair %s[%zu] " "is odd // really", std::move(a));
}
"""
PAGE = "## FoldTwins\n\n| 主要源文件 | `fold.{h,cpp}` |\n\nFolds [twins](a.md).\n\n```\nx\n```\n"


def pieces(lines):
    return list(zip(lines.numbers, lines.texts, strict=True))


def test_a_file_is_reduced_to_its_live_words():
    code = read_code_prose("fold.cpp", CODE)
    assert (code.includes, code.module) == (("passes/fold.h",), "FoldTwins")
    assert pieces(code.names) == [(8, "MergeL0CPairs")]
    assert code.names.words == b" merge l0c pairs "
    assert pieces(code.comments) == [(8, "合并分支")]
    assert pieces(code.messages) == [(10, "Pair …[…] is odd // really")]


def test_only_pages_that_can_matter_are_read(tmp_path):
    read = [".agents/pass-notes/a.md", "docs/api/config/options.md", "docs/design/new.md"]
    skipped = [".agents/git-notes/a.md", "docs/api/operation/add.md", "docs/design/new.png"]
    assert doc_files(FolderTree(write(tmp_path, dict.fromkeys(read + skipped, "")))) == read


def test_mangled_text_keeps_one_row_of_words_for_each_piece():
    chance = random.Random(5)
    for _ in range(300):
        code, page = ("".join(c for c in text if chance.random() > 0.05) for text in (CODE, PAGE))
        prose = read_code_prose("fold.cpp", code)
        passages = read_doc("a.md", page, {"FoldTwins"}, ["twins"]).passages
        for lines in (prose.names, prose.comments, prose.messages, *(p.lines for p in passages)):
            assert lines.words.count(b"\n") == max(0, len(lines.texts) - 1)


def test_a_line_of_stray_quotes_is_one_string():
    code = read_code_prose("fold.cpp", '\\"' * 100_000 + "\n// after it\n")
    assert pieces(code.comments) == [(2, "after it")]
