#include "cli/commands.h"

#include "cli/invocation.h"
#include "render/device/devices.h"
#include "render/device/property.h"

/* Adds the names of the properties that the word asks for, as keys. */
static void add_matches(js *names, const char *typed)
{
    const struct query *exact = query_lookup(typed);
    char *part = xstrdup(typed);
    for (char *dash = strchr(part, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    for (size_t i = 0; i < query_count; i++)
        if (&queries[i] == exact || contains_nocase(queries[i].name, part))
            js_set(names, queries[i].name, NULL);
    free(part);
}

static bool check_options(const struct options *options, struct text *error)
{
    if (options->value && options->properties.count != 1)
        return fail(error, "--value needs one --prop with a property's exact name");
    for (size_t p = 0; p < options->properties.count; p++) {
        const char *typed = options->properties.items[p];
        js *matches = js_object();
        add_matches(matches, typed);
        const bool known = options->value ? query_lookup(typed) != NULL : js_count(matches) > 0;
        js_free(matches);
        if (!known) {
            fail(error,
                 options->value ? "no property has the exact name '%s'"
                                : "no property's name has '%s'",
                 typed);
            query_suggest(error, typed);
            return false;
        }
    }
    return true;
}

/* Returns how many answers are left. */
static size_t filter_owner(const js *owner, const js *wanted)
{
    for (size_t i = 0; i < query_count; i++) {
        if (!js_has(wanted, queries[i].name)) {
            js_remove(js_get(owner, "properties"), queries[i].name);
            js_remove(js_get(owner, "errors"), queries[i].name);
        }
    }
    return js_count(js_get(owner, "properties")) + js_count(js_get(owner, "errors"));
}

static void filter_report(const struct invocation *invocation)
{
    const struct list *typed = &invocation->options->properties;
    js *wanted = js_object();
    for (size_t i = 0; i < typed->count; i++)
        add_matches(wanted, typed->items[i]);
    size_t left = 0;
    JS_EACH (platform, js_get(invocation->report->json, "platforms")) {
        left += filter_owner(platform, wanted);
        JS_EACH (device, js_get(platform, "devices"))
            left += filter_owner(device, wanted);
    }
    js_free(wanted);
    const struct options *options = invocation->options;
    if (!left && !options->value) {
        if (js_flag(invocation->report->json, "partial"))
            put_line(ERR, PLAIN, "clprobe: note: " PARTIAL_REPORT, options->from);
        else
            put_line(ERR, PLAIN, "clprobe: note: no selected device offers such a property%s",
                     options->all || options->from ? "" : "; --all asks regardless");
    }
    js_set(invocation->report->json, "partial", js_bool(true));
}

static void print_value(struct invocation *invocation)
{
    const struct query *query = query_lookup(invocation->options->properties.items[0]);
    const struct devices devices = invocation->selection.devices;
    const bool of_platform = query->group == GROUP_PLATFORM;
    const js *owner = of_platform ? devices.items[0].platform : devices.items[0].entry;
    const bool is_answered = js_has(js_get(owner, "properties"), query->name);
    struct text value = {0};
    if (of_platform ? devices.items[devices.count - 1].platform != owner : devices.count > 1) {
        complain("--value needs one device; choose it with -d:");
        render_list(invocation->report, ERR);
        invocation_fail(invocation, STATUS_USAGE);
    } else if (!is_answered && !js_has(js_get(owner, "errors"), query->name) &&
               js_flag(invocation->report->json, "partial")) {
        complain(PARTIAL_REPORT, invocation->options->from);
        invocation_fail(invocation, STATUS_USAGE);
    } else if (!is_answered) {
        complain("%s gives no %s: %s", id_of(owner), query->name,
                 js_text_or(js_get(owner, "errors"), query->name, "it is not offered"));
        invocation_fail(invocation,
                        is_fault(devices.items[0].driver) ? STATUS_DRIVER_FAULT : STATUS_FAILED);
    } else if (!invocation->options->json) {
        describe_bare(&value, property(owner, query->name));
        put_line(OUT, PLAIN, "%s", text_view(&value));
    }
    text_free(&value);
}

enum exit_status command_info(const struct options *options)
{
    struct text error = {0};
    struct invocation invocation;
    if (!check_options(options, &error)) {
        complain("%s", error.data);
        text_free(&error);
        return STATUS_USAGE;
    }
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    if (!invocation_choose_devices(&invocation, false, LEVEL_FULL))
        return invocation_finish(&invocation);

    if (options->value)
        print_value(&invocation);
    if (options->properties.count)
        filter_report(&invocation);
    if (!options->json && !options->quiet && !options->value) {
        if (options->properties.count)
            render_properties(invocation.report);
        if (options->image_formats)
            render_image_formats(invocation.report);
        if (!options->properties.count && !options->image_formats)
            render_info(invocation.report);
    }
    return invocation_finish(&invocation);
}
