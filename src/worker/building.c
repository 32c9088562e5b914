#include "worker/building.h"

#include "worker/build_directory.h"

#include <signal.h>
#include <stdio.h>

#define LOG_LIMIT (64 * MIB)

static const js *parts_of(const struct order *order)
{
    return js_get(js_get(order->fields, "program"), "parts");
}

size_t compilation_count(const struct order *order)
{
    return js_flag(js_get(order->fields, "program"), "link") ? js_count(parts_of(order)) : 1;
}

const char *compilation_text(const struct order *order, size_t compilation, size_t *length)
{
    if (js_flag(js_get(order->fields, "program"), "link"))
        return order_slice(order, js_at(parts_of(order), compilation), length);
    *length = order->data.length;
    return text_view(&order->data);
}

static const js *compilation_at(const struct order *order, size_t compilation)
{
    return js_at(js_get(js_get(order->fields, "program"), "compilations"), compilation);
}

char *offline_options(const struct order *order, size_t compilation)
{
    const js *own = compilation_at(order, compilation);
    char *options = compilation_options(js_get(order->fields, "program"), own);
    const char *embedded = js_text(own, "header_directory");
    const char *quote = contains(embedded, " ") ? "\"" : "";
    char *all =
        embedded ? xformat("-I %s%s%s %s", quote, embedded, quote, options) : xstrdup(options);
    free(options);
    return all;
}

void enter_compilation(const struct order *order, size_t compilation)
{
    build_directory_move(js_get(order->fields, "program"), compilation_at(order, compilation));
}

void send_build_log(size_t compilation, const struct text *log)
{
    struct text copy = {0};
    text_add(&copy, log->data, size_min(log->length, LOG_LIMIT));
    for (size_t i = 0; i < copy.length; i++)
        if (!copy.data[i])
            copy.data[i] = '\n';
    if (log->length > LOG_LIMIT)
        text_format(&copy, "\nwarning: clprobe cut this log of %zu bytes at 64 MiB\n", log->length);
    js *record = js_object();
    js_set_uint(record, "log", compilation);
    send_record(record, copy.data, copy.length);
    text_free(&copy);
}

void send_build_failure(const char *error)
{
    send_failure("%s", error);
}

void send_product(const char *kind, const void *bytes, size_t length)
{
    js *record = js_object();
    js_set(record, kind, js_bool(true));
    send_record(record, bytes, length);
}

void end_like(const struct ending *ending, const struct text *printed)
{
    fputs(text_view(printed), stderr);
    fflush(stderr);
    if (ending->signalled) {
        signal(ending->number, SIG_DFL);
        raise(ending->number);
    }
    _Exit(ending->number);
}
