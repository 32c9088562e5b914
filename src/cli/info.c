#include "cli/commands.h"

#include "cli/invocation.h"
#include "render/device/devices.h"

/* Adds the names of the properties that the word asks for. */
static void add_matches(struct map *names, const char *typed)
{
    const struct query *exact = query_lookup(typed);
    AUTO_FREE char *part = xstrdup(typed);
    for (char *dash = strchr(part, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    for (size_t i = 0; i < query_count; i++)
        if (&queries[i] == exact || contains_nocase(queries[i].name, part))
            map_add(names, queries[i].name);
}

static bool check_options(const struct options *options, struct text *error)
{
    if (options->value && options->properties.count != 1)
        return fail(error, "--value needs one --prop with a property's exact name");
    for (size_t p = 0; p < options->properties.count; p++) {
        const char *typed = options->properties.items[p];
        AUTO(map_free) struct map matches = {0};
        add_matches(&matches, typed);
        if (options->value ? !query_lookup(typed) : !map_count(&matches)) {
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
static size_t filter_owner(const js *owner, const struct map *wanted)
{
    for (size_t i = 0; i < query_count; i++) {
        if (!map_has(wanted, queries[i].name)) {
            js_remove(owner_properties(owner), queries[i].name);
            js_remove(query_errors(owner), queries[i].name);
        }
    }
    return js_count(owner_properties(owner)) + js_count(query_errors(owner));
}

static void filter_report(const struct invocation *invocation)
{
    const struct list *typed = &invocation->options->properties;
    AUTO(map_free) struct map wanted = {0};
    for (size_t i = 0; i < typed->count; i++)
        add_matches(&wanted, typed->items[i]);
    size_t left = 0;
    JS_EACH (platform, report_platforms(invocation->report)) {
        left += filter_owner(platform, &wanted);
        JS_EACH (device, platform_devices(platform))
            left += filter_owner(device, &wanted);
    }
    const struct options *options = invocation->options;
    if (!left && !options->value) {
        if (report_is_partial(invocation->report))
            put_line(ERR, PLAIN, "clprobe: note: " PARTIAL_REPORT, options->from);
        else if (report_is_from_clinfo(invocation->report))
            put_line(ERR, PLAIN, "clprobe: note: %s gives no such property", options->from);
        else
            put_line(ERR, PLAIN, "clprobe: note: no selected device offers such a property%s",
                     options->all || options->from ? "" : "; --all asks regardless");
    }
    report_set_partial(invocation->report, true);
}

static void print_value(struct invocation *invocation)
{
    const struct query *query = query_lookup(invocation->options->properties.items[0]);
    const struct devices devices = invocation->selection.devices;
    const bool of_platform = query->group == GROUP_PLATFORM;
    const js *owner = of_platform ? devices.items[0].platform : devices.items[0].entry;
    const bool is_answered = js_has(owner_properties(owner), query->name);
    AUTO(text_free) struct text value = {0};
    if (of_platform ? devices.items[devices.count - 1].platform != owner : devices.count > 1) {
        complain("--value needs one device; choose it with -d:");
        render_list(invocation->report, ERR);
        invocation_fail(invocation, STATUS_USAGE);
    } else if (!is_answered && !query_has_failed(owner, query->name) &&
               report_is_partial(invocation->report)) {
        complain(PARTIAL_REPORT, invocation->options->from);
        invocation_fail(invocation, STATUS_USAGE);
    } else if (!is_answered && !query_has_failed(owner, query->name) &&
               report_is_from_clinfo(invocation->report)) {
        complain("%s does not give %s, so it is unknown", invocation->options->from, query->name);
        invocation_fail(invocation, STATUS_USAGE);
    } else if (!is_answered) {
        complain("%s gives no %s: %s", id_of(owner), query->name,
                 string_or(query_error(owner, query->name), "it is not offered"));
        invocation_fail(invocation, driver_has_faulted(devices.items[0].driver)
                                        ? STATUS_DRIVER_FAULT
                                        : STATUS_FAILED);
    } else if (!invocation->options->json) {
        describe_bare(&value, property(owner, query->name));
        put_line(OUT, PLAIN, "%s", text_view(&value));
    }
}

enum exit_status command_info(const struct options *options)
{
    AUTO(text_free) struct text error = {0};
    struct invocation invocation;
    if (!check_options(options, &error)) {
        complain("%s", error.data);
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
        if (!options->words.count && is_terminal(OUT))
            render_overview(invocation.report);
        else if (!options->properties.count && !options->image_formats)
            render_info(invocation.report);
    }
    return invocation_finish(&invocation);
}
