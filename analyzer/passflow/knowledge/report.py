"""The switches that reports point their readers to, and the calls that they leave out."""

# The per-pass switch that a check waits for. The other checks always run.
CHECK_SWITCHES = {"PreCheck": "pre_check", "PostCheck": "post_check"}

# A function whose name starts with one of these words only reports, so it is no key logic.
REPORTING_VERBS = ("Log", "Print", "Dump")

# The last parts of the keys of options that make a compile dump its graphs, handiest first.
DUMP_OPTIONS = ("compile_debug_mode", "dump_pass_graph", "dump_graph")
