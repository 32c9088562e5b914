#include "base/path.h"
#include "cli/commands.h"
#include "os/command.h"
#include "os/process.h"
#include "pool/protocol.h"
#include "render/terminal/terminal.h"
#include "worker/worker.h"

static enum exit_status run(const struct list *arguments)
{
    struct options options;
    struct text error = {0};
    enum exit_status status = STATUS_OK;
    if (!options_parse(&options, commands, arguments, &error)) {
        complain("%s", text_view(&error));
        status =
            options.command && options.command->bit == TRACE ? STATUS_TRACE_FAILED : STATUS_USAGE;
    } else if (options.help) {
        print_help(options.command);
    } else if (options.version) {
        print_version();
    } else {
        status = options.command->run(&options);
    }
    options_free(&options);
    text_free(&error);
    return status;
}

int main(int argc, char **argv)
{
    if (argc >= 3 && equal(argv[1], WORKER_OPTION))
        worker_main(argv[2], argv + 3);
    const char *name = argc ? argv[0] : "clprobe";
    const bool completing = argc >= 2 && equal(argv[1], "--complete");
    command_note_inheritance();
    terminal_open();
    process_setup(name);

    struct list arguments = {0};
    if (equal(path_base(name), "clinfo") || equal_nocase(path_base(name), "clinfo.exe"))
        list_add(&arguments, "clinfo");
    for (int i = completing ? 2 : 1; i < argc; i++)
        list_add(&arguments, argv[i]);
    enum exit_status status = STATUS_OK;
    if (completing)
        print_completions(&arguments);
    else
        status = run(&arguments);
    list_free(&arguments);
    return (int)(terminal_flush() ? status : STATUS_USAGE);
}
