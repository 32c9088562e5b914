#include "compile/log/phrases.h"

#include "base/path.h"

bool matches_any(const char *string, const char *const *patterns, size_t count)
{
    /* Every pattern is decided early; this keeps a huge line from costing much. */
    enum { DECISIVE_LENGTH = 1024 };
    AUTO_FREE char *start = xstrndup(string, DECISIVE_LENGTH);
    EACH (pattern, patterns, count)
        if (wildcard_matches(*pattern, start))
            return true;
    return false;
}

bool names_submitted_text(const char *file)
{
    static const char *const names[] = {
        "<kernel>",
        "*/tempfile_??????.cl",
        "input.cl",
        "*/comgr-*/input/CompileSource*",
        "<program source>",
        "program_source",
        "<source>",
        "BC-src-code",
        "*/OCL*[0-9]T[0-9]*.cl",
        "/tmp/OCL[0-9]*.cl",
        "/tmp/OCL????.cl",
        "/tmp/OCL??????.cl",
        "*/OCL*.tmp.cl",
        "<stdin>",
    };
    AUTO_FREE char *path = path_with_slashes(file);
    /* Some use a number, or no name at all. */
    return !file[strspn(file, "0123456789")] || matches_any(path, names, COUNT_OF(names));
}

bool is_chatter(const char *line)
{
    static const char *const patterns[] = {
        "Compilation started",
        "Compilation done",
        "Compilation failed",
        "Linking started",
        "Linking done",
        "Linking failed",
        "Device build started",
        "Device build done",
        "Done.",
        "Options used by backend compiler:*",
        "Kernel [\"<]*[\">] was * vectorized*",
        "Reload Program Binary Object.",
        "Device * failed to build the program",
        "[0-9]* error generated.",
        "[0-9]* errors generated.",
        "[0-9]* warning generated.",
        "[0-9]* warnings generated.",
        "[0-9]* error* detected in the compilation of *",
        "Frontend phase failed compilation.",
        "ptxas info *",
        "ptxas  * . *",
        "(): Warning: Function * is a kernel, so overriding noinline attribute*",
        "Error(s) while linking:*",
        "Error executing LLVM compilation action.",
        "Missing module.",
        "Ignoring the following link options:*",
        "Failed to build device program",
        ">>> referenced *",
        ">>> did you mean: *",
        ">>> defined in: *",
        "Parsing SPIR-V from OpenCL C *",
    };
    return !line[strspn(line, " \t")] || matches_any(line, patterns, COUNT_OF(patterns));
}

bool is_closing_line(const char *line)
{
    static const char *const patterns[] = {
        "Error: Failed to compile * (from CL* to LLVM IR).",
        "Error: Creating the executable from LLVM IRs failed.",
        "Error: Linking bitcode failed*",
        "error: backend compiler failed build.",
        "ptxas fatal*: Ptx assembly aborted due to errors",
    };
    return matches_any(line, patterns, COUNT_OF(patterns));
}
