"""Edits to a copy of the sample, and running the rules on it."""

import passflow
from passflow.knowledge.layout import PASS_DEPENDENCY, PASS_MANAGER
from passflow.lint import RULES, run_lint
from passflow.lint.rule import Context
from passflow.wording import word
from passflow.workspace import Workspace
from tests.helpers import edit

SCRIPT = "tools/verifier/pass_compare.py"


def entry(key):
    return f"        PassName::{key},\n"


def move(root, key, after):
    edit(root, PASS_MANAGER, entry(key), "")
    edit(root, PASS_MANAGER, entry(after), entry(after) + entry(key))


def break_sequence(root):
    """Put a stranger inside the sample's sequence rule, and update the script's copy."""
    move(root, "REMOVE_REDUNDANT_OP", after="GRAPH_PARTITION")
    edit(root, SCRIPT, '"RemoveRedundantOp": 3', '"RemoveRedundantOp": 4')
    edit(root, SCRIPT, '"GraphPartition": 4', '"GraphPartition": 3')


def add_rule(root, line):
    first = "    require(PassName::EXPAND_FUNCTION"
    edit(root, PASS_DEPENDENCY, first, f"    {line}\n{first}")


def lint(root, declared=False, **options):
    tree = passflow.open_tree(root)
    return run_lint(Workspace(tree), passflow.load_model(tree, declared=declared), **options)


def of_rule(result, rule):
    return [found for found in result.findings if found.rule == rule]


def check(rule, model, **more):
    """What one rule finds in a model that has no tree."""
    return list(RULES[rule].check(Context(model, RULES, **more)))


def repairs(rule, model):
    return [
        word(r.message, "en")
        for found in check(rule, model)
        for r in RULES[rule].repair(Context(model, RULES), found)
    ]
