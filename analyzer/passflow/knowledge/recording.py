"""How to make PyPTO log and dump without touching the script that calls it."""

CONFIG_VARIABLE = "TILEFWK_CONFIG_PATH"
DUMPS_VARIABLE = "TILE_FWK_OUTPUT_DIR"
LOG_VARIABLE = "ASCEND_PROCESS_LOG_PATH"
LEVEL_VARIABLE, DEBUG, INFO = "ASCEND_GLOBAL_LOG_LEVEL", "0", "1"
MODULE_LEVEL_VARIABLE = "ASCEND_MODULE_LOG_LEVEL"
"""It overrides the level."""
FIXED_VARIABLES = {"ASCEND_SLOG_PRINT_TO_STDOUT": "0", "ASCEND_HOST_LOG_FILE_NUM": "1000"}
"""The log goes to files, and the early ones are not pruned."""

# An installation, from its folder on Python's path.
INSTALLED_CONFIG = "pypto/lib/configs/tile_fwk_config.json"
INSTALLED_METADATA = "pypto-*.dist-info"
PROJECT_FILE = "pyproject.toml"

# In the configuration.
PASS_DEFAULTS = ("global", "pass", "default_pass_configs")
PASS_OVERRIDES = ("global", "pass_strategies")
DUMP, TIMES, DISABLE = "dump_graph", "dump_pass_time_cost", "disable_pass"
