/* Drivers that make programs see a device twice. */
#include "doctor/rules/rules.h"

#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "doctor/gpus.h"
#include "doctor/linux/rocm.h"
#include "model/device.h"
#include "os/file.h"

static bool links_to(const char *link, const char *path)
{
    char *target = link_target(link);
    const bool links = target && same_file(link, path) && equal(path_base(target), path_base(path));
    free(target);
    return links;
}

static void rule_registered_twice(struct report *report, size_t index, const js *driver)
{
    const js *first =
        js_at(js_get(report->json, "drivers"), (size_t)js_uint_or(driver, "same_as", SIZE_MAX));
    /* Naming a driver in a variable and in a file is how to reach both kinds of loader. */
    if (!js_text(driver, "icd") || !js_text(first, "icd"))
        return;
    const bool twice = js_is(host_fact(report, "loader"), "family", "ocl-icd");
    js *added = driver_finding(
        report, index, "duplicate-driver", twice ? "warning" : "note",
        "%s and %s name the same driver, so programs that use ocl-icd see its devices twice",
        driver_label(first), driver_label(driver));
    js_set(added, "evidence", js_format("both load %s", js_text(driver, "path")));
    /* Without its target, a link would be lost too. */
    const bool first_leads_here = links_to(js_text(first, "icd"), js_text(driver, "icd"));
    fix_disable(report, added, first_leads_here ? first : driver);
}

static const char *path_of(const js *driver)
{
    return js_text_or(driver, "path", js_text_or(driver, "library", "a library"));
}

static bool same_gpu(const struct device *a, const struct device *b)
{
    if (!device_is(a->entry, "GPU") || !device_is(b->entry, "GPU"))
        return false;
    char *first = pci_address_pattern(a->entry);
    char *second = pci_address_pattern(b->entry);
    const bool same = first && second
                          ? wildcard_matches(first, second) || wildcard_matches(second, first)
                          : equal(name_of(a->entry), name_of(b->entry)) &&
                                equal(path_base(path_of(a->driver)), path_base(path_of(b->driver)));
    free(second);
    free(first);
    return same;
}

/* Drivers of different makers, such as ROCm and rusticl, may well share a GPU. */
static bool are_two_installations(const struct device *a, const struct device *b)
{
    return a->driver != b->driver && js_flag(a->driver, "visible") &&
           js_flag(b->driver, "visible") && !js_has(a->driver, "same_as") &&
           !js_has(b->driver, "same_as") && equal(name_of(a->platform), name_of(b->platform)) &&
           same_gpu(a, b);
}

static const char *release_of(const struct device *device)
{
    const char *version = property_text(device->entry, "CL_DRIVER_VERSION");
    return version ? version : "unknown";
}

/* By the numbers in front, as in ROCm's "3581.0 (HSA1.1,LC)". */
static bool has_lower_number(const char *a, const char *b)
{
    uint64_t first = 0;
    uint64_t second = 0;
    while (scan_unsigned(&a, &first) && scan_unsigned(&b, &second) && first == second) {
        a += *a == '.';
        b += *b == '.';
    }
    return first < second;
}

/* ROCm's build numbers do not always rise, so the release in its path counts first. */
static bool is_older(const struct device *a, const struct device *b)
{
    const unsigned first = rocm_release(path_of(a->driver));
    const unsigned second = rocm_release(path_of(b->driver));
    return first && second && first != second ? first < second
                                              : has_lower_number(release_of(a), release_of(b));
}

static void add_installed_twice(struct report *report, const struct device *kept,
                                const struct device *other)
{
    js *added = driver_finding(
        report, (size_t)js_uint_or(other->platform, "driver", 0), "duplicate-driver", "warning",
        "%s and %s are two installations of one driver, so programs see %s twice",
        path_of(kept->driver), path_of(other->driver), name_of(kept->entry));
    js_set(added, "evidence",
           js_format("%s gives device %s, with version %s; %s gives device %s, with version %s",
                     driver_label(kept->driver), id_of(kept->entry), release_of(kept),
                     driver_label(other->driver), id_of(other->entry), release_of(other)));
    advise(added, "Keep one of them registered. This keeps %s.", driver_label(kept->driver));
    fix_disable(report, added, other->driver);
}

static bool is_reported(const struct report *report, const struct device *device)
{
    JS_EACH (item, js_get(report->json, "findings"))
        if (js_is(item, "code", "duplicate-driver") &&
            js_equal(js_get(item, "driver"), js_get(device->platform, "driver")))
            return true;
    return false;
}

void rules_for_duplicates(struct report *report)
{
    JS_EACH (driver, js_get(report->json, "drivers"))
        rule_registered_twice(report, driver_index, driver);
    const struct devices devices = report_devices(report);
    for (size_t i = 0; i < devices.count; i++) {
        for (size_t j = i + 1; j < devices.count; j++) {
            const struct device *a = &devices.items[i];
            const struct device *b = &devices.items[j];
            if (!are_two_installations(a, b) || is_reported(report, a) || is_reported(report, b))
                continue;
            const bool first_is_older = is_older(a, b);
            add_installed_twice(report, first_is_older ? b : a, first_is_older ? a : b);
        }
    }
    free(devices.items);
}
