#include "opencl/errors.h"

#include "opencl/error_tables.h"

const struct error_code *error_code_at(size_t index)
{
    static const struct error_code *const tables[] = {failure_errors, argument_errors,
                                                      sharing_errors, extension_errors};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct error_code *error = tables[i]; error->entry.meaning; error++)
            if (index-- == 0)
                return error;
    return NULL;
}

char *error_name(int code)
{
    const struct error_code *error = NULL;
    for (size_t i = 0; (error = error_code_at(i)); i++)
        if (error->number == code && error->entry.name)
            return xstrdup(error->entry.name);
    return xformat("error %d", code);
}
