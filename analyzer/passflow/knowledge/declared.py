"""The names through which PyPTO declares its pipeline. Helpers between them may have any name."""

REGISTER_PASS = "REG_PASS"
REGISTER_STRATEGY = "RegisterStrategy"
STRATEGY_TABLE = "strategies_"
SET_ARCHES = "SetSupportedArches"

PASS_BASE = "Pass"
PASS_ENTRY_POINT = "RunOnFunction"
RUN_PASS = "Run"

PASS_ENUM = "PassName"
NO_PASS = "NOT_DEFINED"
ARCH_ENUM = "NPUArch"
NO_ARCH = "UNKNOWN"

STAGE_OPTION = "compile_stage"

# Macros that only report, and so change no list.
REPORTING_MACRO = r"(?:^|_)(?:[A-Z]?LOG[A-Z]?|ASSERT|CHECK|UNUSED)(?:_|$)"

# What the name of a rule table says of its kind. Without either, its contents decide.
SEQUENCE_TABLE = r"(?i)seq|consecutive|contiguous|adjacent"
PREREQUISITE_TABLE = r"(?i)pre|require"

# Keys of the configuration, in lower case, in every layout that it has had; the newest first.
DEFAULT_STRATEGY_KEYS = (
    ("global", "host", "strategy"),
    ("global", "host_configs", "strategy"),
    ("global_configs", "host_configs", "strategy"),
)
PASS_SECTION_KEYS = (
    ("global", "pass"),
    ("global", "pass_global_configs"),
    ("global_configs", "pass_global_configs"),
    ("pass_global_configs",),
)
OVERRIDES_KEYS = (
    ("global", "pass_strategies"),
    ("global", "strategies"),
    ("global_configs", "strategies"),
    ("strategies",),
)
PASS_DEFAULTS_KEY = "default_pass_configs"
OVERRIDES_ENABLED_KEY = "enable_pass_configs"
DISABLE_KEY = "disable_pass"

# What engineers call their chips, and the number in the name of each one's architecture.
CHIPS = {
    "910": "1001",
    "910B": "2201",
    "910C": "2201",
    "A2": "2201",
    "A3": "2201",
    "950": "3510",
    "A5": "3510",
}
