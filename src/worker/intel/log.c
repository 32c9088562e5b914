#include "worker/intel/log.h"

#define SEVERITY ": error: "

static const char *start_of_line(const struct text *log, const char *at)
{
    while (at > log->data && at[-1] != '\n')
        at--;
    return at;
}

const char *intel_log_header_error(const struct text *log)
{
    static const char *const headers[] = {"./opencl-c.h:", "./opencl-c-base.h:", "./CTHeader.h:"};
    const char *error = strstr(text_view(log), SEVERITY);
    for (size_t i = 0; error && i < COUNT_OF(headers); i++)
        if (starts_with(start_of_line(log, error), headers[i]))
            return error + strlen(SEVERITY);
    return NULL;
}

void intel_log_keep_first_error(struct text *log)
{
    const char *first = strstr(text_view(log), SEVERITY);
    const char *second = first ? strstr(first + strcspn(first, "\n"), SEVERITY) : NULL;
    if (second)
        text_truncate(log, (size_t)(start_of_line(log, second) - log->data));
}
