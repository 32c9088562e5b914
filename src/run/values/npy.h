/* NumPy's .npy files. */
#ifndef CLPROBE_RUN_VALUES_NPY_H
#define CLPROBE_RUN_VALUES_NPY_H

#include "run/values/value.h"

bool npy_is(const struct text *content);
/* Gives scalars, or pairs for complex numbers, in the host's byte order, and the shape. */
bool npy_read(const struct text *content, struct value *array, struct text *error);
/* Fails if the array is complex and the type is no pair of reals. */
bool npy_check_fit(const struct value *array, struct data_type type, struct text *error);
/* The length of the last axis that is not 1, or 0 if the array has no rows. */
size_t npy_row_length(const struct value *array);
/* Whether vectors of this width are whole rows or parts of one, or else its last few axes. */
bool npy_rows_suit(const struct value *array, size_t width);
/* Fails if the array's rows are plainly vectors of another width than the type's. */
bool npy_check_rows(const struct value *array, struct data_type type, struct text *error);
/* The value must hold all its components. Vectors and pixels become the last axis. */
void npy_write(const struct value *value, struct text *content);

#endif
