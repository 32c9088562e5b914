#include "worker/worker.h"

#include "os/system.h"
#include "worker/driver/api.h"
#include "worker/driver/serve.h"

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

static void serve(const struct operation *operations, const struct order *order)
{
    for (; operations->name; operations++)
        if (js_is(order->fields, "op", operations->name))
            operations->serve(order);
}

void worker_main(const char *loader, const char *library, const struct operation *more)
{
    static const struct operation operations[] = {
        {"loader", serve_loader},
        {"cxx-runtime", serve_cxx_runtime},
        {"platforms", serve_platforms},
        {"devices", serve_devices},
        {"query", serve_query},
        {"formats", serve_formats},
        {"build", serve_build},
        {"launch", serve_launch},
        {"exit", serve_exit},
        {"null-platform", serve_null_platform},
        {0},
    };
    /* Crashes are expected here, and must not litter the user's directory. */
    forbid_core_dumps();
    /* What a kernel printed before it crashed is worth having. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    channel_open();
    api_configure(loader, library);

    static struct order order;
    while (channel_receive(&order)) {
        serve(operations, &order);
        serve(more, &order);
        send_end();
    }
    _Exit(0);
}
