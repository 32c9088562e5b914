#include "worker/worker.h"

#include "os/system.h"
#include "worker/amd/amd.h"
#include "worker/clang/clang.h"
#include "worker/driver/driver.h"
#include "worker/intel/intel.h"

#include <stdio.h>

/* Runs the drivers' exit handlers, as the end of an application would. */
static void serve_exit(const struct order *order)
{
    (void)order;
    size_t count = 0;
    api_platforms(&count);
    announce("exit", NULL);
    exit(0);
}

static const struct {
    const char *name;
    void (*serve)(const struct order *order);
} operations[] = {
    {"loader", serve_loader},
    {"loader-name", serve_loader_name},
    {"cxx-runtime", serve_cxx_runtime},
    {"platforms", serve_platforms},
    {"devices", serve_devices},
    {"query", serve_query},
    {"formats", serve_formats},
    {"build", serve_build},
    {"launch", serve_launch},
    {"exit", serve_exit},
    {"null-platform", serve_null_platform},
    {"amd-describe", serve_amd_describe},
    {"amd-build", serve_amd_build},
    {"clang-describe", serve_clang_describe},
    {"clang-processors", serve_clang_processors},
    {"clang-build", serve_clang_build},
    {"ocloc-describe", serve_ocloc_describe},
    {"ocloc-chip", serve_ocloc_chip},
    {"ocloc-build", serve_ocloc_build},
};

void worker_main(const char *loader, char *const *libraries)
{
    /* Crashes are expected here, and must not litter the user's directory. */
    forbid_crash_reports();
    /* What a kernel printed before it crashed is worth having. */
    setvbuf(stdout, NULL, BY_SYSTEM(_IOLBF, _IONBF), BUFSIZ);
    channel_open();
    api_configure(loader, libraries);

    static struct order order;
    while (channel_receive(&order)) {
        EACH (operation, operations, COUNT_OF(operations))
            if (equal(order.operation, operation->name))
                operation->serve(&order);
        send_end();
    }
    _Exit(0);
}
