#include "cli/options.h"

#include "compile/requirements.h"
#include "render/build/builds.h"
#include "render/terminal/terminal.h"

#include <math.h>

static void *field_of(struct options *options, const struct option_spec *spec)
{
    return (char *)options + spec->field;
}

static const char *name_of_option(const struct option_spec *spec)
{
    return spec->long_name ? spec->long_name : spec->short_name;
}

static bool refuse(const struct option_spec *spec, const char *value, const char *wanted,
                   struct text *error)
{
    return fail(error, "%s takes %s, not '%s'", name_of_option(spec), wanted, value);
}

static bool set_flag(struct options *options, const struct option_spec *spec, const char *value,
                     struct text *error)
{
    (void)value;
    (void)error;
    *(bool *)field_of(options, spec) = true;
    return true;
}

static bool set_word(struct options *options, const struct option_spec *spec, const char *value,
                     struct text *error)
{
    *(const char **)field_of(options, spec) = value;
    return *value || refuse(spec, value, spec->value_name, error);
}

static bool add_string(struct options *options, const struct option_spec *spec, const char *value,
                       struct text *error)
{
    list_add(field_of(options, spec), value);
    /* Scripts pass --options "$FLAGS" whether or not there are any. */
    return *value || equal(spec->long_name, "--options") ||
           refuse(spec, value, spec->value_name, error);
}

static bool add_assignment(struct options *options, const struct option_spec *spec,
                           const char *value, struct text *error)
{
    const char *equals = strchr(value, '=');
    return equals && equals != value && equals[1] ? add_string(options, spec, value, error)
                                                  : refuse(spec, value, spec->value_name, error);
}

static bool add_macro(struct options *options, const struct option_spec *spec, const char *value,
                      struct text *error)
{
    return compile_options_add_macro(&options->compile, spec->short_name[1], value, error);
}

static bool set_exact(struct options *options, const struct option_spec *spec, const char *value,
                      struct text *error)
{
    if (options->compile.exact)
        return fail(error, "%s can be given only once for a program or a part", spec->long_name);
    options->compile.exact = xstrdup(value);
    options->compile.verbatim = true;
    return true;
}

static bool set_directory(struct options *options, const struct option_spec *spec,
                          const char *value, struct text *error)
{
    char **directory = field_of(options, spec);
    free(*directory);
    *directory = xstrdup(value);
    options->compile.link |= directory == &options->compile.embedded_directory;
    return *value || refuse(spec, value, spec->value_name, error);
}

static bool add_link_flags(struct options *options, const struct option_spec *spec,
                           const char *value, struct text *error)
{
    (void)spec;
    (void)error;
    list_add(&options->compile.link_flags, value);
    options->compile.link = true;
    return true;
}

static bool start_part(struct options *options, const struct option_spec *spec, const char *value,
                       struct text *error)
{
    (void)spec;
    if (options->operands.count > options->section_count)
        return fail(error,
                    "a line with --part names each of its files in that way, and not as '%s'",
                    options->operands.items[0]);
    list_add(&options->operands, value);
    *APPEND(options->sections, options->section_count) = options->compile;
    options->compile = (struct compile_options){0};
    return true;
}

static bool add_library(struct options *options, const struct option_spec *spec, const char *value,
                        struct text *error)
{
    const char *rest = value;
    uint64_t count = 0;
    if (!scan_unsigned(&rest, &count) || !count || *rest != '=')
        return refuse(spec, value, spec->value_name, error);
    *APPEND(options->compile.libraries, options->compile.library_count) =
        (struct library){(size_t)count, xstrdup(rest + 1)};
    return true;
}

static bool add_condition(struct options *options, const struct option_spec *spec,
                          const char *value, struct text *error)
{
    return add_string(options, spec, value, error) && check_condition(value, error);
}

static bool add_expected_kernel(struct options *options, const struct option_spec *spec,
                                const char *value, struct text *error)
{
    return add_string(options, spec, value, error) && check_expected_kernel(value, error);
}

static bool set_count(struct options *options, const struct option_spec *spec, const char *value,
                      struct text *error)
{
    uint64_t *count = field_of(options, spec);
    return (parse_quantity(value, count) && *count && *count <= UINT32_MAX) ||
           refuse(spec, value, "a number from 1 to 4294967295", error);
}

static bool set_max_errors(struct options *options, const struct option_spec *spec,
                           const char *value, struct text *error)
{
    uint64_t limit = 0;
    if (!parse_unsigned(value, &limit))
        return refuse(spec, value, "a whole number, or 0 for all", error);
    options->max_errors = limit && limit < ALL_ERRORS ? (size_t)limit : ALL_ERRORS;
    return true;
}

static bool set_seed(struct options *options, const struct option_spec *spec, const char *value,
                     struct text *error)
{
    return parse_unsigned(value, field_of(options, spec)) ||
           refuse(spec, value, "a whole number", error);
}

static bool set_real(struct options *options, const struct option_spec *spec, const char *value,
                     struct text *error)
{
    const bool may_be_zero = ends_with(spec->long_name, "-tolerance");
    char *end = NULL;
    const double real = *(double *)field_of(options, spec) = strtod(value, &end);
    return (end != value && !*end && isfinite(real) && (real > 0 || (may_be_zero && real >= 0))) ||
           refuse(spec, value, may_be_zero ? "a number of 0 or more" : "a number above 0", error);
}

static bool set_range(struct options *options, const struct option_spec *spec, const char *value,
                      struct text *error)
{
    return parse_range(value, equal(spec->long_name, "--offset"), field_of(options, spec)) ||
           refuse(spec, value, "one to three sizes, such as 1024 or 4x4", error);
}

static bool set_sweep(struct options *options, const struct option_spec *spec, const char *value,
                      struct text *error)
{
    struct list *sizes = &options->run.sweep_sizes;
    options->run.sweep = true;
    list_split(sizes, value, ",");
    for (size_t i = 0; i < sizes->count; i++) {
        struct range range = {0};
        if (!parse_range(sizes->items[i], false, &range))
            return refuse(spec, value, "sizes such as 64,128 or 8x8,16x16", error);
    }
    return true;
}

static bool add_launches(struct options *options, const struct option_spec *spec, const char *value,
                         struct text *error)
{
    const size_t before = options->launches.count;
    list_split(&options->launches, *value ? value : "*", " ,");
    return options->launches.count > before ||
           refuse(spec, value, "a kernel's name or a pattern", error);
}

static bool set_size(struct options *options, const struct option_spec *spec, const char *value,
                     struct text *error)
{
    uint64_t *size = field_of(options, spec);
    return (parse_quantity(value, size) && *size) ||
           refuse(spec, value, "a size such as 500M or 8GiB", error);
}

static bool set_color(struct options *options, const struct option_spec *spec, const char *value,
                      struct text *error)
{
    (void)options;
    terminal_set_color(equal(value, "always")  ? COLOR_ALWAYS
                       : equal(value, "never") ? COLOR_NEVER
                                               : COLOR_AUTO);
    return has_word("auto always never", value) ||
           refuse(spec, value, "auto, always or never", error);
}

#define AT(member) offsetof(struct options, member)

enum {
    COMPILING = BUILD | KERNELS | RUN,
    CHECKING = BUILD | KERNELS,
    PER_PROGRAM = COMPILING | MANIFEST_LINE,
    PROBING = INFO | LIST | COMPILING | REPLAY | SMOKE | DOCTOR | REQUIRE,
    COMMON = PROBING | DIFF | TARGETS,
};

const struct option_spec option_specs[] = {
    {NULL, "--prop", "TEXT", INFO, add_string, AT(properties),
     "only the properties whose name has TEXT", .group = "What to show"},
    {NULL, "--value", NULL, INFO, set_flag, AT(value),
     "print the bare value of one --prop of one device"},
    {NULL, "--image-formats", NULL, INFO, set_flag, AT(image_formats),
     "show the supported image formats"},
    {NULL, "--scan", NULL, KERNELS, set_flag, AT(scan),
     "read the text, in all #if branches, and load no driver"},
    {NULL, "--brief", NULL, KERNELS, set_flag, AT(brief),
     "one line per kernel: place, name and arity"},
    {NULL, "--resources", NULL, KERNELS, set_flag, AT(resources),
     "work-group limits and memory per kernel"},

    {"-k", "--kernel", "NAME", RUN, set_word, AT(run.kernel), "the kernel, if there are several",
     .group = "The launch"},
    {"-a", "--arg", "ARG=VALUE", RUN, add_assignment, AT(run.arguments),
     "set a parameter, by name or index"},
    {NULL, "--global", "SIZE", RUN, set_range, AT(run.global), "work-items, such as 1024 or 4x4"},
    {NULL, "--local", "SIZE", RUN, set_range, AT(run.local), "work-items per group"},
    {NULL, "--offset", "SIZE", RUN, set_range, AT(run.offset), "the first global id"},
    {NULL, "--seed", "N", RUN, set_seed, AT(run.seed), "for random values (default 0)"},

    {NULL, "--expect", "ARG=VALUE", RUN, add_assignment, AT(run.expectations),
     "compare a buffer afterwards", .group = "Results"},
    {NULL, "--tolerance", "REL", RUN, set_real, AT(run.tolerance.relative),
     "relative difference allowed between reals"},
    {NULL, "--abs-tolerance", "ABS", RUN, set_real, AT(run.tolerance.absolute),
     "or this absolute difference, for integers too"},
    {NULL, "--print", "ARG", RUN, add_string, AT(run.prints), "show a buffer afterwards"},
    {NULL, "--save", "ARG=FILE", RUN, add_assignment, AT(run.saves),
     "save a buffer, as .npy or raw"},
    {NULL, "--check", NULL, RUN, set_flag, AT(run.check),
     "run on Oclgrind, to find bad accesses, races and unset values"},
    {NULL, "--repeat", "N", RUN, set_count, AT(run.repeat), "time N runs after a warm-up"},
    {NULL, "--sweep", "[=SIZE,...]", RUN, set_sweep, 0,
     "time each local size; by default, powers of two"},

    {"-k", "--kernel", "PATTERN", REPLAY, add_string, AT(replay.kernels),
     "only the launches of the kernels that match; repeatable", .group = "The replay"},
    {NULL, "--launch", "N", REPLAY, set_count, AT(replay.launch),
     "only this launch, counted from 1"},
    {NULL, "--tolerance", "REL", REPLAY, set_real, AT(run.tolerance.relative),
     "rounding, as a share of the largest value (default 0.001)"},
    {NULL, "--check", NULL, REPLAY, set_flag, AT(run.check),
     "replay on Oclgrind, to find bad accesses, races and unset values"},
    {NULL, "--export", "DIR", REPLAY, set_word, AT(replay.export_directory),
     "write the launch as a C program, with its data"},

    {"-D", NULL, "NAME[=VALUE]", PER_PROGRAM, add_macro, 0, "define a macro, as in cc",
     .group = "Compiler options"},
    {"-U", NULL, "NAME", PER_PROGRAM, add_macro, 0, "undefine a macro"},
    {"-I", NULL, "DIR", PER_PROGRAM, add_string, AT(compile.include_directories),
     "search DIR for headers"},
    {"-include", NULL, "FILE", PER_PROGRAM, add_string, AT(compile.forced_headers),
     "include FILE first, as in cc"},
    {"-cl-*", NULL, NULL, PER_PROGRAM, add_string, AT(compile.flags),
     "passed to the driver, such as -cl-std=CL3.0"},
    {"-w", NULL, NULL, PER_PROGRAM, add_string, AT(compile.flags), "no warnings"},
    {"-Werror", NULL, NULL, PER_PROGRAM, add_string, AT(compile.flags), "warnings are errors"},
    {"-g", NULL, NULL, PER_PROGRAM, add_string, AT(compile.flags),
     "build with debugging information"},
    {NULL, "--options", "STRING", PER_PROGRAM, add_string, AT(compile.flags),
     "passed to the driver untouched"},
    {NULL, "--options-on", "PLATFORM=STRING", PER_PROGRAM, add_assignment,
     AT(compile.platform_flags), "the same, only on the platform, driver or target named so"},
    {NULL, "--link", NULL, PER_PROGRAM, set_flag, AT(compile.link),
     "compile each file separately, then link"},
    {NULL, "--link-options", "STRING", PER_PROGRAM, add_link_flags, 0,
     "the same, and pass these options to the linker"},
    {NULL, "--verbatim", NULL, PER_PROGRAM, set_flag, AT(compile.verbatim),
     "pass bytes and options as an application would"},

    {NULL, "--each", NULL, PER_PROGRAM, set_flag, AT(each), "every file is its own program",
     .group = "Programs"},
    {NULL, "--manifest", "FILE", COMPILING, add_string, AT(manifests),
     "build the programs that FILE lists (default: ./clprobe.manifest)"},
    {NULL, "--only", "PATTERN", COMPILING, add_string, AT(only),
     "only the programs whose name or file matches"},
    {NULL, "--name", "NAME", CHECKING | MANIFEST_LINE, set_word, AT(name),
     "what to call the program"},
    {NULL, "--when", "CONDITION", CHECKING | MANIFEST_LINE, add_condition,
     AT(requirements.conditions), "skip the devices that fail it, as in require"},
    {NULL, "--expect-kernel", "NAME[/ARITY]", CHECKING | MANIFEST_LINE, add_expected_kernel,
     AT(requirements.kernels), "fail without that kernel"},
    {NULL, "--stdin-filename", "PATH", CHECKING, set_word, AT(stdin_filename),
     "standard input stands for PATH, as an editor's unsaved text"},
    {"-j", "--jobs", "N", COMPILING, set_count, AT(jobs),
     "builds at once (default: as many as pay off, up to the cores)"},
    {NULL, "--watch", NULL, COMPILING, set_flag, AT(watch),
     "start again whenever a file or header changes"},
    {NULL, "--part", "FILE", MANIFEST_LINE, start_part},
    {NULL, "--library", "COUNT=STRING", MANIFEST_LINE, add_library},
    {NULL, "--compile-only", NULL, MANIFEST_LINE, set_flag, AT(compile.compile_only)},
    {NULL, "--embed", "DIR", MANIFEST_LINE, set_directory, AT(compile.embedded_directory)},
    {NULL, "--directory", "DIR", MANIFEST_LINE, set_directory, AT(compile.directory)},
    {NULL, "--exact-options", "STRING", MANIFEST_LINE, set_exact},
    {NULL, "--exact-on", "PLATFORM", MANIFEST_LINE, add_string, AT(compile.exact_platforms)},

    {NULL, "--all", NULL, INFO, set_flag, AT(all), "also ask what the driver does not advertise",
     .group = "What to check"},
    {NULL, "--all", NULL, REQUIRE, set_flag, AT(all), "every selected device must qualify"},
    {NULL, "--all", NULL, SMOKE, set_flag, AT(all), "also try each ability that is advertised"},
    {NULL, "--all", NULL, DIFF, set_flag, AT(all),
     "also compare clocks, free memory, UUIDs and PCI addresses"},
    {NULL, "--smoke", NULL, BUILD | KERNELS, set_flag, AT(smoke),
     "after a good build, run the smoke test"},
    {NULL, "--size", "N", SMOKE | BUILD | KERNELS, set_count, AT(size),
     "the smoke test's vector length; reports GB/s"},

    {"-d", "--device", "SELECTOR", PROBING, add_string, AT(selectors),
     "P:D, P, all, gpu, cpu, accelerator, or part of a name; repeatable", .group = "Devices"},
    {NULL, "--target", "NAME", CHECKING, add_string, AT(targets),
     "build for a device that is not here; see 'clprobe targets'"},
    {NULL, "--from", "REPORT", INFO | LIST | SMOKE | DOCTOR | REQUIRE, set_word, AT(from),
     "read a saved report or clinfo's output, and load no driver"},
    {NULL, "--loader", "PATH", PROBING | REPORT, set_word, AT(loader),
     "the ICD loader, instead of " BY_SYSTEM("libOpenCL.so.1", "OpenCL.dll")},
    {NULL, "--root", "DIR", DOCTOR | REPORT | LIST | INFO, set_word, AT(root),
     "read /etc, /sys and /dev below DIR"},
    {NULL, "--timeout", "SECONDS", PROBING | TARGETS | REPORT, set_real, AT(timeout),
     "longest wait for one driver call (default 30; 600 for a build)"},

    {"-o", "--output", "FILE", COMPILING, set_word, AT(output),
     "save the device binary (one device)", .group = "Files to write"},
    {"-o", "--output", "FILE", REPORT, set_word, AT(output),
     "where to save (default: clprobe-report.json)"},
    {NULL, "--asm", "FILE", CHECKING, set_word, AT(assembly),
     "save the assembly (one device or target)"},
    {NULL, "--sarif", "FILE", COMPILING, set_word, AT(sarif),
     "write the diagnostics as SARIF 2.1.0"},
    {NULL, "--depfile", "FILE", COMPILING, set_word, AT(depfile),
     "write header dependencies for make and ninja"},
    {NULL, "--compile-commands", "FILE", CHECKING, set_word, AT(compile_commands),
     "write a compilation database for clangd"},

    {"-o", "--output", "DIR", TRACE, set_word, AT(output), "where to save (default: clprobe-trace)",
     .group = "The trace"},
    {NULL, "--sources", "DIR", TRACE, add_string, AT(sources),
     "look there too for the files that the text came from"},
    {NULL, "--options", "STRING", TRACE, add_string, AT(compile.flags),
     "add these to the options of each build, to try a fix"},
    {NULL, "--no-binaries", NULL, TRACE, set_flag, AT(no_binaries),
     "refuse cached binaries, so that the source is built"},
    {NULL, "--launches", "[=PATTERN]", TRACE, add_launches, 0,
     "record the launches, with their data, for 'clprobe replay'"},
    {NULL, "--max-size", "SIZE", TRACE, set_size, AT(max_size),
     "stop recording there (default: 4 GiB, or what the disk can spare)"},
    {NULL, "--profile", NULL, TRACE, set_flag, AT(profile),
     "time kernels, transfers, builds and waits"},

    {NULL, "--json", NULL, COMMON | EXPLAIN, set_flag, AT(json),
     "one JSON document on standard output", .group = "Messages"},
    {"-q", "--quiet", NULL, COMMON | TRACE, set_flag, AT(quiet), "problems only"},
    {"-v", "--verbose", NULL, COMMON, set_flag, AT(verbose),
     "also what the driver was given and printed"},
    {NULL, "--max-errors", "N", COMPILING, set_max_errors, 0,
     "errors shown per program (default: 20 on a terminal); 0 for each one"},
    {NULL, "--raw-log", NULL, COMPILING, set_flag, AT(raw_log),
     "also print the driver's whole log"},
    {NULL, "--color", "WHEN", COMMON | TRACE | REPORT | EXPLAIN, set_color, 0,
     "auto, always or never"},
    {"-h", "--help", NULL, COMMON | TRACE | REPORT | EXPLAIN, set_flag, AT(help), "show this help"},
    {NULL, "--version", NULL, COMMON, set_flag, AT(version), "show the version"},
    {0},
};
