"""How PyPTO's unit tests are written."""

FOLDER = "framework/tests/ut"
# The googletest macros that define a case, and PyPTO's wrappers of them.
CASE_MACRO = r"(?:TYPED_)?TEST(?:_[A-Z_]+)?"
SKIPPED_PREFIX = "DISABLED_"
# The methods of a fixture that run around each of its cases.
FIXTURE_METHODS = r"(?:SetUp|TearDown)(?:TestCase|TestSuite)?"
