/* The commands and options. One table of each drives parsing, --help and completion. */
#ifndef CLPROBE_CLI_OPTIONS_H
#define CLPROBE_CLI_OPTIONS_H

#include "base/status.h"
#include "replay/options.h"
#include "run/plan/plan.h"
#include "source/manifest/recipe.h"

enum command_bit {
    INFO = 1,
    LIST = 2,
    BUILD = 4,
    KERNELS = 8,
    SMOKE = 16,
    RUN = 32,
    DOCTOR = 64,
    REQUIRE = 128,
    DIFF = 256,
    CLINFO = 512,
    TRACE = 1024,
    TARGETS = 2048,
    EXPLAIN = 4096,
    REPLAY = 8192,
    REPORT = 16384,
    /* No command: the option may stand on a line of a manifest. */
    MANIFEST_LINE = 1 << 20,
};

struct options;

struct command {
    const char *name;
    enum command_bit bit;
    enum exit_status (*run)(const struct options *options);
    /* What follows the options; NULL if nothing may. */
    const char *operands;
    const char *summary;
    const char *details;
    const char *examples;
};

struct options {
    /* NULL only for --help and --version without one. */
    const struct command *command;
    struct list operands;
    /* The arguments, with those from @FILE among them. The strings below point into it. */
    struct list words;
    struct list response_files;

    struct list selectors;
    bool json;
    bool quiet;
    bool verbose;
    bool help;
    bool version;
    bool all;
    double timeout;
    const char *loader;
    const char *root;
    const char *from;

    struct list properties;
    bool value;
    bool image_formats;

    struct compile_options compile;
    /* While a manifest's line is read: what came before each --part. */
    struct compile_options *sections;
    size_t section_count;
    struct requirements requirements;
    const char *name;
    bool each;
    struct list manifests;
    struct list only;
    const char *stdin_filename;
    uint64_t jobs;
    bool raw_log;
    /* As in struct diagnostic_view. */
    size_t max_errors;
    bool watch;
    bool smoke;
    bool resources;
    bool scan;
    bool brief;
    bool no_binaries;
    bool profile;
    const char *sarif;
    const char *depfile;
    const char *compile_commands;
    const char *output;
    const char *assembly;
    struct list targets;
    uint64_t size;

    struct run_options run;
    struct replay_options replay;
    struct list sources;
    /* The patterns of --launches. */
    struct list launches;
    uint64_t max_size;
};

struct option_spec;
typedef bool option_handler(struct options *options, const struct option_spec *spec,
                            const char *value, struct text *error);

struct option_spec {
    /* Either may be NULL. A short name that ends in * stands for all with that start. */
    const char *short_name;
    const char *long_name;
    /* What to call its value; NULL if it takes none. */
    const char *value_name;
    unsigned commands;
    option_handler *apply;
    /* Where in struct options the handler stores. */
    size_t field;
    const char *help;
    /* In --help, this stands above the option and those that follow it; else NULL. */
    const char *group;
};

/* It ends with a row of zeros. */
extern const struct option_spec option_specs[];

/* Parses the words after the program's name. Free the options also after a failure. */
bool options_parse(struct options *options, const struct command *table,
                   const struct list *arguments, struct text *error);
/* The same for one line of a manifest in that directory. */
bool options_parse_line(struct options *options, const struct list *words, const char *directory,
                        struct text *error);
/* The first file or manifest, for a message about all of them. */
const char *options_subject(const struct options *options);
void options_free(struct options *options);

#endif
