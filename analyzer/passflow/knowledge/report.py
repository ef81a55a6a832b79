"""The switches that reports point their readers to."""

# The per-pass switch that a check waits for. The other checks always run.
CHECK_SWITCHES = {"PreCheck": "pre_check", "PostCheck": "post_check"}

# The last parts of the keys of options that make a compile dump its graphs, handiest first.
DUMP_OPTIONS = ("compile_debug_mode", "dump_pass_graph", "dump_graph")
