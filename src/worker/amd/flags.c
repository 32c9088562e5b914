#include "worker/amd/flags.h"

#include "base/list.h"

/* The first match counts. A switch that starts with -f or -m also has a form with "no-". */
static const struct {
    enum amd_flag kind;
    const char *patterns;
} rows[] = {
    {AMD_FLAG_LEVEL, "-O[0-5sg]"},
    {AMD_FLAG_CODE_OBJECT, "-code-object-version=[45]"},
    {AMD_FLAG_IDLE,
     "-o -save-temps -save-temps=* -save-temps-all -save-temps-all=* -dump-prefix=* -dump-flags=* "
     "-fenable-dump -fbin-source -fbin-llvmir -fbin-cg -fbin-exe -fbin-as -fbin-encrypt -falias "
     "-fuse-jit -fforce-jit -m32 -m64 -time -frontend=* -spir-std=* -kernel=* -Wh,*"},
    {AMD_FLAG_UNCERTAIN,
     "-O -x -Wf,* -Wb,* -fuse-native* -fsanitize=* -mimage-support -legacy -binary_is_spirv "
     "-cl-internal-kernel -fc99-inline -finline -fbin-* -fsc-* -sc-* -scras=* -scopt=* -srt=* "
     "-apt=* -unroll-* -mfast-fma* -fmad-enable -ffma-enable -fdisable-avx -fper-pointer-uav "
     "-fuser-no-inline -flib-no-inline -kernel-cache* -just-kernel=* -force-wave-size-32 "
     "-force-wgp-mode -xnack"},
};

enum amd_flag amd_flag_of(const char *spelling)
{
    char *word = xstrndup(spelling, strcspn(spelling, " \t\r\n"));
    const bool negated = wildcard_matches("-[fm]no-*", word);
    char *name = negated ? xformat("%.2s%s", word, word + strlen("-fno-")) : xstrdup(word);
    enum amd_flag kind = AMD_FLAG_REFUSED;
    for (size_t i = 0; kind == AMD_FLAG_REFUSED && i < COUNT_OF(rows); i++)
        if (has_pattern_for(rows[i].patterns, name))
            kind = rows[i].kind;
    free(name);
    free(word);
    return kind;
}
