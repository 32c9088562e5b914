/* What a script may say. A line that did nothing would let a test pass without its fault. */
#include "fake.h"

static const char *const plain_keys[] = {
    "platform",      "name",    "version", "extensions", "type",   "vendor_id",
    "devices",       "log",     "kernel",  "kernels",    "no_cwd", "leak_mib",
    "echo_variable", "compute", "marks",   "fears",      "trace",  "save_il",
    "build_status",  "icd2",    "defers",  NULL};
static const char *const query_keys[] = {"bytes", "text", "size", "strings", "handles", NULL};
static const char *const emptiable[] = {"clGetDeviceInfo", "clGetDeviceIDs", "clBuildProgram",
                                        NULL};
static const char *const actions[] = {"crash", "bus",   "abort", "exit",     "hang",  "fork",
                                      "sleep", "print", "flood", "scribble", "error", NULL};
/* Those that enter() is called for. */
static const char *const calls[] = {"load",
                                    "unload",
                                    "options",
                                    "rebuild",
                                    "clIcdGetPlatformIDsKHR",
                                    "clGetPlatformInfo",
                                    "clGetDeviceIDs",
                                    "clGetDeviceInfo",
                                    "clCreateContext",
                                    "clCreateCommandQueue",
                                    "clCreateProgramWithSource",
                                    "clBuildProgram",
                                    "clCreateKernelsInProgram",
                                    "clCreateKernel",
                                    "clCreateBuffer",
                                    "clCreateImage",
                                    "clCreateProgramWithBinary",
                                    "clGetProgramInfo",
                                    "clEnqueueNDRangeKernel",
                                    "clEnqueueReadBuffer",
                                    "clFinish",
                                    NULL};

const char *after(const char *line, const char *key)
{
    const size_t length = strlen(key);
    if (strncmp(line, key, length) != 0 || (line[length] && line[length] != ' '))
        return NULL;
    return line + length + (line[length] == ' ');
}

static const char *after_any(const char *line, const char *const *keys)
{
    for (; *keys; keys++)
        if (after(line, *keys))
            return after(line, *keys);
    return NULL;
}

static const char *fault_error(const char *fault)
{
    const char *text = after_any(fault, calls);
    if (!text)
        return "no such call";
    const char *gap = strchr(text, ' ');
    return gap && after_any(gap + 1, actions) ? NULL : "no such action";
}

static bool starts_with_code(const char *text)
{
    return strcspn(text, " ") == 6 && strncmp(text, "0x", 2) == 0 &&
           strspn(text + 2, "0123456789abcdef") == 4;
}

EXPORT const char *fake_directive_error(const char *line)
{
    if (after(line, "fault"))
        return fault_error(after(line, "fault"));
    if (after(line, "empty"))
        return after_any(after(line, "empty"), emptiable) ? NULL : "that entry cannot be emptied";
    if (after_any(line, query_keys))
        return starts_with_code(after_any(line, query_keys)) ? NULL : "write the code as 0x102b";
    return !*line || after_any(line, plain_keys) ? NULL : "no such directive";
}
