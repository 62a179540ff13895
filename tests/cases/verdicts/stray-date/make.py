"""The arguments are lines to add in the middle of the log."""
import sys

from case_inputs import write_independent_crashes

write_independent_crashes(sys.argv[1:])
