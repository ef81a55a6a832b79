# Neither hook takes file names: a rule, a strategy and a pass's body bear on each other.
# `verbose` shows warnings, which pre-commit would hide because they do not fail the hook.
- id: passflow
  name: passflow (what this change introduces)
  description: Lint the pass pipeline, and report only what is new since HEAD or the from-ref.
  entry: passflow lint --hook
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: passflow-all
  name: passflow (whole tree)
  description: Lint the whole pass pipeline, old findings included.
  entry: passflow lint --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
