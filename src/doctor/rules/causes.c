/* Which findings explain which, so that the user reads the one cause first. */
#include "doctor/rules/rules.h"

/* Two findings, of which one may explain the other. */
struct link {
    const struct report *report;
    const struct finding *cause;
    const struct finding *symptom;
    /* The driver that the symptom is about, or NULL. */
    const struct driver *driver;
};

/* A platform without devices has the same code as the machine without any. */
static bool concerns_machine(const struct link *link)
{
    return !link->driver;
}

static bool same_driver(const struct link *link)
{
    return link->driver && link->driver == driver_of_finding(link->report, link->cause);
}

static bool is_the_missing_library(const struct link *link)
{
    return link->driver->icd && !driver_is_forbidden(link->driver) &&
           known_driver_of(link->cause->subject) == known_driver_of(link->driver->library);
}

static bool is_the_adapters_driver(const struct link *link)
{
    EACH (gpu, link->report->host.gpus, link->report->host.gpu_count)
        if (link->driver && equal(gpu->address, link->cause->subject) &&
            equal(gpu->registered_library, link->driver->library))
            return true;
    return false;
}

/* A driver that dies in a kernel harms no other program, so it must not be disabled for that. */
static bool died_in_smoke_test(const struct link *link)
{
    EACH (run, link->report->runs->items, link->report->runs->count)
        if (outcome_is_fault(run->verdict.outcome) &&
            report_device(link->report, run->device).driver == link->driver)
            return same_driver(link);
    return false;
}

/* Drivers write files as they compile, which some put off until the launch. */
static bool needs_room(const struct link *link)
{
    const struct run *run = first_failed_run(link->report, link->driver);
    return run && (run->stage == RUN_STAGE_BUILD || run->stage == RUN_STAGE_LAUNCH);
}

static bool blocks_the_gpu(const struct link *link)
{
    return !ON_WINDOWS && is_blocker(link->report, link->cause, link->symptom->subject);
}

static bool is_through_loader(const struct link *link)
{
    return link->report->host.through_loader;
}

/* The first row that fits decides, and in it the first of the causes. A note explains nothing. */
static const struct relation {
    /* Both lists end with CODE_NONE. */
    enum problem_code causes[15];
    enum problem_code symptoms[4];
    /* Whether the two findings are about the same thing. */
    bool (*holds)(const struct link *link);
} relations[] = {
    {{CODE_SYSFS_MISSING, CODE_CACHE_UNWRITABLE, CODE_CACHE_FULL},
     {CODE_DRIVER_CRASHED, CODE_SMOKE_FAILED, CODE_NO_DEVICES},
     same_driver},
    {{CODE_SYSFS_MISSING, CODE_CACHE_UNWRITABLE, CODE_CACHE_FULL},
     {CODE_NO_DEVICES},
     concerns_machine},
    {{CODE_ADAPTER_DISABLED}, {CODE_NO_DEVICES, CODE_NO_PLATFORMS}, is_the_adapters_driver},
    {{CODE_ICD_MALFORMED}, {CODE_NO_DRIVERS}, concerns_machine},
    {{CODE_DRIVER_UNREGISTERED}, {CODE_LIBRARY_MISSING}, is_the_missing_library},
    {{CODE_TMPDIR_FULL}, {CODE_SMOKE_FAILED}, needs_room},
    {{CODE_SMOKE_FAILED}, {CODE_DRIVER_CRASHED, CODE_DRIVER_HUNG}, died_in_smoke_test},
    {{CODE_DEVICE_PERMISSION, CODE_MODULE_MISSING, CODE_RUSTICL_DISABLED, CODE_SANDBOXED,
      CODE_VENDOR_LIBRARY_UNUSED, CODE_DRIVER_CRASHED, CODE_DRIVER_HUNG, CODE_ICD_MALFORMED,
      CODE_LIBRARY_MISSING, CODE_DEPENDENCY_MISSING, CODE_WRONG_ARCHITECTURE, CODE_NOT_A_DRIVER,
      CODE_ICD_IGNORED, CODE_DRIVER_UNREGISTERED},
     {CODE_GPU_WITHOUT_DRIVER},
     blocks_the_gpu},
    {{CODE_DRIVER_CONFLICT}, {CODE_LOADER_BROKEN, CODE_LAYER_BROKEN}, is_through_loader},
    {{CODE_VENDOR_LIBRARY_UNUSED},
     {CODE_NO_LOADER, CODE_NO_DRIVERS, CODE_NO_DEVICES},
     concerns_machine},
    {{CODE_DEVICE_PERMISSION, CODE_ADAPTER_DISABLED, CODE_ICD_IGNORED, CODE_VARIABLE_IGNORED,
      CODE_DRIVER_UNREGISTERED, CODE_RUSTICL_DISABLED, CODE_LOADERS_DISAGREE,
      CODE_GPU_WITHOUT_DRIVER, CODE_SANDBOXED, CODE_NO_DEVICES},
     {CODE_NO_DRIVERS, CODE_NO_DEVICES},
     concerns_machine},
};

static struct finding *cause_by(const struct relation *relation, const struct report *report,
                                const struct finding *symptom)
{
    const struct driver *driver = driver_of_finding(report, symptom);
    for (const enum problem_code *code = relation->causes; *code; code++)
        EACH (cause, report->findings->items, report->findings->count)
            if (cause != symptom && cause->code == *code && cause->severity != SEVERITY_NOTE &&
                relation->holds(&(struct link){report, cause, symptom, driver}))
                return cause;
    return NULL;
}

static struct finding *direct_cause(const struct report *report, const struct finding *symptom)
{
    struct finding *cause = NULL;
    for (size_t i = 0; !cause && i < COUNT_OF(relations); i++)
        for (const enum problem_code *code = relations[i].symptoms; *code; code++)
            if (*code == symptom->code)
                cause = cause_by(&relations[i], report, symptom);
    return cause;
}

/* NULL if nothing explains the finding, or if the explanations go round in a circle. */
static struct finding *root_cause(const struct report *report, const struct finding *symptom)
{
    struct finding *root = direct_cause(report, symptom);
    for (size_t steps = report->findings->count; root && steps > 0; steps--) {
        struct finding *deeper = direct_cause(report, root);
        if (!deeper)
            return root;
        root = deeper;
    }
    return NULL;
}

static void subordinate(struct finding *symptom, struct finding *root)
{
    /* The graver severity has the lower number. */
    if (symptom->severity < root->severity)
        root->severity = symptom->severity;
    symptom->severity = SEVERITY_NOTE;
    symptom->explained_by = root->code;
    set_string(&symptom->fix, NULL);
    set_string(&symptom->advice, NULL);
}

void put_causes_first(struct report *report)
{
    const size_t count = report->findings->count;
    AUTO_FREE struct finding *items = report->findings->items;
    AUTO_FREE struct finding **roots = xcalloc(count, sizeof(struct finding *));
    AUTO_FREE bool *is_root = xcalloc(count, sizeof *is_root);
    for (size_t i = 0; i < count; i++)
        roots[i] = root_cause(report, &items[i]);
    for (size_t i = 0; i < count; i++) {
        if (roots[i]) {
            subordinate(&items[i], roots[i]);
            is_root[roots[i] - items] = true;
        }
    }
    struct findings ordered = {0};
    for (enum severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++)
        for (int explains = 1; explains >= 0; explains--)
            for (size_t i = 0; i < count; i++)
                if (items[i].severity == severity && is_root[i] == explains)
                    *APPEND(ordered.items, ordered.count) = items[i];
    *report->findings = ordered;
}
