"""Tests of tests/e2e that hold on Windows as they stand."""

import test_cases

test_header_edits_are_never_stale = test_cases.test_header_edits_are_never_stale
test_errors_name_the_file_as_typed = test_cases.test_errors_name_the_file_as_typed
