"""Tests of tests/e2e that hold on Windows as they stand."""

import test_cases
import test_run
import test_run_types

BORROWED = {
    test_cases: """errors_name_the_file_as_typed header_edits_are_never_stale werror_holds utf16
        header_in_the_working_directory_does_not_win macros_with_spaces_and_quotes""",
    test_run: """wrong_expectation scalars_and_vectors_arrive_exactly images_and_samplers
        npy_round_trip nan_never_passes_as_a_number""",
    test_run_types: "structure_by_value",
}
for module, names in BORROWED.items():
    globals().update({f"test_{name}": getattr(module, f"test_{name}") for name in names.split()})
