#include "source/files/content.h"

#include "source/scan/lexer.h"

static bool includes_host_header(struct lexer *lexer)
{
    static const char *const starts[] = {"<CL/", "\"CL/", "<OpenCL/", "<iostream>",
                                         "<boost/compute"};
    const struct token name = lexer_next(lexer);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(name.start, starts[i]))
            return true;
    return false;
}

/* One file may hold both the host's code and the kernels, so what is under #if proves nothing. */
static bool has_host_code(const char *text)
{
    struct lexer lexer = lexer_open(text);
    struct token before = {0};
    size_t depth = 0;
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         before = token, token = lexer_next(&lexer)) {
        if (starts_directive(&before)) {
            depth += token_among(&token, "if ifdef ifndef");
            depth -= depth && token_is(&token, "endif");
            if (!depth && token_is(&token, "include") && includes_host_header(&lexer))
                return true;
            if (token_is(&token, "define"))
                lexer_skip_raw(&lexer, "/");
        } else if (!depth && *lexer.at == '(' &&
                   ((token_is(&before, "int") && token_is(&token, "main")) ||
                    token_is(&token, "clBuildProgram"))) {
            return true;
        }
    }
    return false;
}

const char *host_program_kind(const char *path, const struct text *content)
{
    static const struct {
        const char *endings;
        const char *kind;
        /* Kernels may be kept in such a file too. */
        bool is_like_opencl;
    } languages[] = {
        {".py .pyx .ipynb", "a Python program"},
        {".rs", "a Rust program"},
        {".java", "a Java program"},
        {".jl", "a Julia program"},
        {".cs", "a C# program"},
        {".go", "a Go program"},
        {".c", "a C host program", true},
        {".cpp .cc .cxx .hpp .mm", "a C++ host program", true},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(languages); i++)
        if (has_word(languages[i].endings, ending))
            return !languages[i].is_like_opencl || has_host_code(text_view(content))
                       ? languages[i].kind
                       : NULL;
    if (starts_with(content->data, "#!/"))
        return "a script";
    return starts_with(content->data, "\177ELF") ? "a program for this machine" : NULL;
}
