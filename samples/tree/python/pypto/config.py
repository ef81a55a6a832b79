"""The options that a kernel's author may set."""

_options = {"pass": {}, "host": {}}


def set_pass_options(*, vec_nbuffer_setting=None, ooo_sched_mode=None):
    """Tune subgraph merging and scheduling."""
    pass_options = {}
    if vec_nbuffer_setting is not None:
        pass_options["vec_nbuffer_setting"] = vec_nbuffer_setting
    if ooo_sched_mode is not None:
        pass_options["ooo_sched_mode"] = ooo_sched_mode
    _options["pass"].update(pass_options)


def set_host_options(*, compile_stage=None):
    """Choose where compilation stops."""
    if compile_stage is not None:
        _options["host"]["compile_stage"] = compile_stage
