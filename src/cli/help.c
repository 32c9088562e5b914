#include "cli/commands.h"

#include "render/terminal/terminal.h"

enum { OPTION_COLUMN = 26, COMMAND_COLUMN = 12 };

void print_version(void)
{
    put_line(OUT, PLAIN, "clprobe %s", PACKAGE_VERSION);
}

static void put_heading(const char *heading)
{
    end_line(OUT);
    put_line(OUT, BOLD, "%s:", heading);
}

/* The options that all of these commands take. */
static void put_options(unsigned wanted)
{
    const char *group = NULL;
    for (const struct option_spec *spec = option_specs; spec->apply; spec++) {
        group = string_or(spec->group, group);
        if ((spec->commands & wanted) != wanted)
            continue;
        if (group)
            put_heading(group);
        group = NULL;
        put(OUT, PLAIN, "  %s%s%s", spec->short_name ? spec->short_name : "    ",
            spec->short_name && spec->long_name ? ", " : "",
            spec->long_name ? spec->long_name : "");
        if (spec->value_name)
            put(OUT, PLAIN, starts_with(spec->value_name, "[=") ? "%s" : " %s", spec->value_name);
        if (current_column(OUT) + 2 > OPTION_COLUMN)
            end_line(OUT);
        pad_to(OUT, OPTION_COLUMN, 2);
        put_wrapped(OUT, OPTION_COLUMN, spec->help);
    }
}

static void print_overview(void)
{
    put_line(OUT, PLAIN, "Usage: clprobe [COMMAND] [OPTION...] [FILE...]");
    put_line(OUT, PLAIN, "Check OpenCL drivers, debug build errors, and list and run kernels.");
    put_heading("Commands");
    for (const struct command *command = commands; command->name; command++) {
        put(OUT, PLAIN, "  %s", command->name);
        pad_to(OUT, COMMAND_COLUMN, 2);
        put_wrapped(OUT, COMMAND_COLUMN, command->summary);
    }
    put_options(INFO | BUILD);
    put_heading("Examples");
    put_block(OUT, "  ",
              "clprobe                 # a summary of each device\nclprobe kernel.cl       # the "
              "same as: clprobe build "
              "kernel.cl\nclprobe build --help    # each command has its own help\n");
    put_heading("Exit status");
    put_block(OUT, "  ",
              "0 success; 1 the check failed; 2 wrong usage or input; 3 no device;\n4 a driver "
              "crashed or hung\n");
}

void print_help(const struct command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    put_line(OUT, PLAIN, "Usage: clprobe %s%s%s%s", command->name,
             command->bit == CLINFO ? "" : " [OPTION...]", command->operands ? " " : "",
             command->operands ? command->operands : "");
    put_wrapped(OUT, 0, command->details);
    if (command->bit != CLINFO)
        put_options(command->bit);
    put_heading("Examples");
    put_block(OUT, "  ", command->examples);
}
