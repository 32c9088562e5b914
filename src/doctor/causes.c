#include "doctor/causes.h"

#include "doctor/gpu_blockers.h"
#include "model/report.h"

enum severity { NOTE, WARNING, ERROR };
static const char *const severity_names[] = {"note", "warning", "error"};

/* A platform without devices has the same code as the machine without any. */
static bool concerns_machine(const struct report *report, const js *cause, const js *symptom)
{
    (void)report;
    (void)cause;
    return !js_has(symptom, "driver");
}

static bool same_driver(const struct report *report, const js *cause, const js *symptom)
{
    (void)report;
    return js_has(cause, "driver") && js_equal(js_get(cause, "driver"), js_get(symptom, "driver"));
}

static bool is_the_missing_library(const struct report *report, const js *cause, const js *symptom)
{
    const js *driver =
        js_at(js_get(report->json, "drivers"), (size_t)js_uint_or(symptom, "driver", 0));
    return js_text(driver, "icd") && !contains(js_text(driver, "detail"), "Permission denied") &&
           known_driver_of(js_text(cause, "subject")) ==
               known_driver_of(js_text(driver, "library"));
}

/* A driver that dies in a kernel harms no other program, so it must not be disabled for that. */
static bool died_in_smoke_test(const struct report *report, const js *cause, const js *symptom)
{
    const js *driver =
        js_at(js_get(report->json, "drivers"), (size_t)js_uint_or(cause, "driver", 0));
    JS_EACH (run, js_get(report->json, "runs"))
        if (is_fault(run) && report_device(report, js_text(run, "device")).driver == driver)
            return same_driver(report, cause, symptom);
    return false;
}

/* Drivers write files as they compile, which some put off until the launch. */
static bool needs_room(const struct report *report, const js *cause, const js *symptom)
{
    (void)cause;
    const js *driver =
        js_at(js_get(report->json, "drivers"), (size_t)js_uint_or(symptom, "driver", 0));
    JS_EACH (run, js_get(report->json, "runs"))
        if (!js_is(run, "status", "ok") &&
            report_device(report, js_text(run, "device")).driver == driver)
            return has_word("build launch", js_text_or(run, "stage", "?"));
    return false;
}

/* The first row that fits decides, and in it the first of the causes. A note explains nothing. */
static const struct relation {
    const char *causes;
    const char *symptoms;
    /* Whether these two findings are about the same thing. NULL means always. */
    bool (*holds)(const struct report *report, const js *cause, const js *symptom);
} relations[] = {
    {"sysfs-missing cache-unwritable cache-full", "driver-crashed smoke-failed no-devices",
     same_driver},
    {"sysfs-missing cache-unwritable cache-full", "no-devices", concerns_machine},
    {"driver-unregistered", "library-missing", is_the_missing_library},
    {"tmpdir-full", "smoke-failed", needs_room},
    {"smoke-failed", "driver-crashed driver-hung", died_in_smoke_test},
    {"device-permission module-missing rusticl-disabled sandboxed vendor-library-unused "
     "driver-crashed driver-hung icd-malformed library-missing dependency-missing "
     "wrong-architecture not-a-driver icd-ignored driver-unregistered",
     "gpu-without-driver", is_blocker},
    {"vendor-library-unused", "no-loader no-drivers no-devices", concerns_machine},
    {"device-permission icd-ignored variable-ignored driver-unregistered rusticl-disabled "
     "loaders-disagree gpu-without-driver sandboxed no-devices",
     "no-drivers no-devices", concerns_machine},
};

static enum severity severity_of(const js *finding)
{
    return js_is(finding, "severity", "error")     ? ERROR
           : js_is(finding, "severity", "warning") ? WARNING
                                                   : NOTE;
}

static js *cause_by(const struct relation *relation, const struct report *report, const js *symptom)
{
    struct list codes = {0};
    js *found = NULL;
    if (has_word(relation->symptoms, js_text_or(symptom, "code", "?")))
        list_split(&codes, relation->causes, " ");
    for (size_t i = 0; i < codes.count; i++)
        JS_EACH (cause, js_get(report->json, "findings"))
            if (!found && cause != symptom && js_is(cause, "code", codes.items[i]) &&
                severity_of(cause) > NOTE &&
                (!relation->holds || relation->holds(report, cause, symptom)))
                found = cause;
    list_free(&codes);
    return found;
}

static js *direct_cause(const struct report *report, const js *symptom)
{
    js *cause = NULL;
    for (size_t i = 0; !cause && i < COUNT_OF(relations); i++)
        cause = cause_by(&relations[i], report, symptom);
    return cause;
}

/* NULL if nothing explains the finding, or if the explanations go round in a circle. */
static js *root_cause(const struct report *report, const js *symptom)
{
    js *root = direct_cause(report, symptom);
    for (size_t steps = js_count(js_get(report->json, "findings")); root && steps > 0; steps--) {
        js *deeper = direct_cause(report, root);
        if (!deeper)
            return root;
        root = deeper;
    }
    return NULL;
}

static void subordinate(js *symptom, js *root)
{
    if (severity_of(symptom) > severity_of(root))
        js_set_text(root, "severity", severity_names[severity_of(symptom)]);
    js_set_text(symptom, "severity", severity_names[NOTE]);
    js_set_text(symptom, "explained_by", js_text(root, "code"));
    js_set(symptom, "fix", NULL);
    js_set(symptom, "advice", NULL);
}

static bool is_among(const js *items, const js *wanted)
{
    JS_EACH (item, items)
        if (item == wanted)
            return true;
    return false;
}

void put_causes_first(struct report *report)
{
    const js *findings = js_get(report->json, "findings");
    js *roots = js_array();
    JS_EACH (item, findings)
        js_push(roots, js_share(root_cause(report, item)));
    JS_EACH (root, roots)
        if (root)
            subordinate(js_at(findings, root_index), root);

    js *ordered = js_array();
    for (int severity = ERROR; severity >= NOTE; severity--)
        for (int explains = 1; explains >= 0; explains--)
            JS_EACH (item, findings)
                if ((int)severity_of(item) == severity && is_among(roots, item) == explains)
                    js_push(ordered, js_share(item));
    js_free(roots);
    js_set(report->json, "findings", ordered);
}
