#include "cli/commands.h"

#include "cli/invocation.h"
#include "device/condition.h"
#include "render/device/devices.h"
#include "render/terminal/terminal.h"

/* A condition that a device fails, and what the device has instead. */
struct shortfall {
    const struct condition *condition;
    const char *text;
    /* NULL if the device does not report it. */
    js *actual;
    /* clinfo's output does not say, so the device may meet the condition. */
    bool is_unknown;
};

/* What one device makes of the conditions. */
struct judgement {
    const struct device *device;
    const char *id;
    bool is_met;
    struct shortfall *shortfalls;
    size_t shortfall_count;
};

struct judgements {
    struct judgement *items;
    size_t count;
};

static const struct field shortfall_fields[] = {
    FIELD(struct shortfall, text, "condition", ALWAYS),
    FIELD(struct shortfall, actual, "actual", ALWAYS),
    FIELD(struct shortfall, is_unknown, "unknown", OMIT_IF_EMPTY),
    {0},
};
static const struct codec shortfall_codec = STRUCT_CODEC(struct shortfall, shortfall_fields);

static const struct field judgement_fields[] = {
    FIELD(struct judgement, id, "device", ALWAYS),
    FIELD_ARRAY(struct judgement, shortfalls, shortfall_count, "failed", &shortfall_codec, ALWAYS),
    FIELD(struct judgement, is_met, "met", ALWAYS),
    {0},
};
static const struct codec judgement_codec = STRUCT_CODEC(struct judgement, judgement_fields);

static const struct field judgements_fields[] = {
    FIELD_ARRAY(struct judgements, items, count, "requirements", &judgement_codec, ALWAYS),
    {0},
};
static const struct codec judgements_codec = STRUCT_CODEC(struct judgements, judgements_fields);

static void explain(const struct device *device, const struct shortfall *shortfall)
{
    const struct condition *condition = shortfall->condition;
    AUTO(text_free) struct text text = {0};
    if (shortfall->is_unknown) {
        put_line(ERR, PLAIN, "%s (%s) may or may not meet %s: this output of clinfo does not say",
                 id_of(device->entry), name_of(device->entry), condition->text);
        return;
    }
    if (!shortfall->actual) {
        text_put(&text, "it is not reported");
    } else if (condition->kind == NEEDS_EXTENSION || condition->kind == NEEDS_CAPABILITY) {
        text_put(&text, "the device lacks it");
    } else {
        text_put(&text, "it is ");
        describe_readable(&text, condition->query, shortfall->actual);
        /* A rounded size could seem to meet the condition. */
        if (condition->query && condition->query->unit == UNIT_BYTES)
            text_format(&text, " (%s)", js_serialise(shortfall->actual, NULL));
    }
    put_line(ERR, PLAIN, "%s (%s) fails %s: %s", id_of(device->entry), name_of(device->entry),
             condition->text, text_view(&text));
}

static struct judgement judge(const struct device *device, const struct condition *conditions,
                              size_t count, bool from_clinfo)
{
    struct judgement judgement = {device, id_of(device->entry)};
    EACH (condition, conditions, count) {
        AUTO_JS js *actual = NULL;
        if (!condition_holds(condition, device, &actual))
            *APPEND(judgement.shortfalls, judgement.shortfall_count) =
                (struct shortfall){condition, condition->text, js_share(actual),
                                   from_clinfo && !condition_is_decidable(condition, device)};
    }
    judgement.is_met = !judgement.shortfall_count;
    return judgement;
}

static bool may_be_met(const struct judgement *judgement)
{
    EACH (shortfall, judgement->shortfalls, judgement->shortfall_count)
        if (!shortfall->is_unknown)
            return false;
    return true;
}

static void judge_selection(struct invocation *invocation, const struct condition *conditions,
                            struct judgements *judgements)
{
    const struct options *options = invocation->options;
    const struct devices *devices = &invocation->selection.devices;
    AUTO(text_free) struct text error = {0};
    EACH (condition, conditions, options->operands.count) {
        if (!condition_check_spelling(condition, devices, &error)) {
            complain("%s", text_view(&error));
            invocation_fail(invocation, STATUS_USAGE);
            return;
        }
    }
    size_t qualified = 0;
    size_t possible = 0;
    EACH (device, devices->items, devices->count) {
        const struct judgement judgement = judge(device, conditions, options->operands.count,
                                                 report_is_from_clinfo(invocation->report));
        *APPEND(judgements->items, judgements->count) = judgement;
        qualified += judgement.is_met;
        possible += may_be_met(&judgement);
    }
    const size_t needed = options->all ? devices->count : 1;
    const bool satisfied = qualified >= needed;
    /* An answer that the text cannot give is no "no", as with a partial report. */
    if (!satisfied)
        invocation_fail(invocation, possible >= needed ? STATUS_USAGE : STATUS_FAILED);
    if (options->json || (options->quiet && satisfied))
        return;
    EACH (judgement, judgements->items, judgements->count) {
        if (judgement->is_met && !options->quiet)
            put_line(OUT, PLAIN, "%s", judgement->id);
        EACH (shortfall, judgement->shortfalls, judgement->shortfall_count)
            explain(judgement->device, shortfall);
    }
}

static enum exit_status check_devices(const struct options *options,
                                      const struct condition *conditions)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    struct judgements judgements = {0};
    if (report_is_partial(invocation.report)) {
        complain(PARTIAL_REPORT, options->from);
        invocation_fail(&invocation, STATUS_USAGE);
    } else if (invocation_choose_devices(&invocation, false, LEVEL_FULL)) {
        judge_selection(&invocation, conditions, &judgements);
    }
    codec_encode_into(invocation.report->json, &judgements_codec, &judgements);
    codec_release(&judgements_codec, &judgements);
    return invocation_finish(&invocation);
}

enum exit_status command_require(const struct options *options)
{
    struct condition *conditions = xcalloc(options->operands.count, sizeof *conditions);
    bool understood = true;
    for (size_t i = 0; understood && i < options->operands.count; i++) {
        AUTO(text_free) struct text error = {0};
        understood = condition_parse(&conditions[i], options->operands.items[i], &error);
        if (!understood)
            complain("condition '%s': %s", options->operands.items[i], text_view(&error));
    }
    const enum exit_status status = understood ? check_devices(options, conditions) : STATUS_USAGE;
    for (size_t i = 0; i < options->operands.count; i++)
        condition_free(&conditions[i]);
    free(conditions);
    return status;
}
