/* The commands' entry points, and what describes them to the user. */
#ifndef CLPROBE_CLI_COMMANDS_H
#define CLPROBE_CLI_COMMANDS_H

#include "cli/options.h"

/* It ends with a row of zeros. */
extern const struct command commands[];
const struct command *command_named(const char *name);

enum exit_status command_info(const struct options *options);
enum exit_status command_list(const struct options *options);
enum exit_status command_build(const struct options *options);
/* kernels --scan. */
enum exit_status command_scan(const struct options *options);
enum exit_status command_smoke(const struct options *options);
enum exit_status command_run(const struct options *options);
enum exit_status command_doctor(const struct options *options);
enum exit_status command_report(const struct options *options);
enum exit_status command_explain(const struct options *options);
enum exit_status command_require(const struct options *options);
enum exit_status command_diff(const struct options *options);
enum exit_status command_trace(const struct options *options);
enum exit_status command_replay(const struct options *options);
enum exit_status command_targets(const struct options *options);
enum exit_status command_clinfo(const struct options *options);

/* For one command, or the overview for NULL. */
void print_help(const struct command *command);
void print_version(void);
/* For the shells' completion scripts: the candidates for the last word, one per line. */
void print_completions(const struct list *words);

#endif
