/* Drivers that make programs see a device twice. */
#include "doctor/rules/rules.h"

#include "doctor/linux/inventory.h"
#include "model/device.h"
#include "os/file.h"

static bool links_to(const char *link, const char *path)
{
    AUTO_FREE char *target = link_target(link);
    return target && same_file(link, path) && equal(path_base(target), path_base(path));
}

static void rule_registered_twice(struct report *report, const struct driver *driver)
{
    const struct driver *first = report_driver(report, (size_t)driver->same_as.value);
    /* Naming a driver in a variable and in a file is how to reach both kinds of loader. */
    if (!driver->icd || !first->icd)
        return;
    const bool twice = report->host.loader.family == LOADER_OCL_ICD;
    struct finding *added = driver_finding(
        report, driver, CODE_DUPLICATE_DRIVER, twice ? SEVERITY_WARNING : SEVERITY_NOTE,
        "%s and %s name the same driver, so programs that use ocl-icd see its devices twice",
        driver_label(first), driver_label(driver));
    added->evidence = xformat("both load %s", driver->path);
    /* If one file is a link to the other, the link goes, since it would not outlast its target. */
    const bool first_leads_here = links_to(first->icd, driver->icd);
    fix_disable(report, added, first_leads_here ? first : driver);
}

static const char *path_of(const struct driver *driver)
{
    return string_or(driver->path, string_or(driver->library, "a library"));
}

static bool same_gpu(const struct device *a, const struct device *b)
{
    if (!device_is(a->entry, "GPU") || !device_is(b->entry, "GPU"))
        return false;
    AUTO_FREE char *first = pci_address_pattern(a->entry);
    AUTO_FREE char *second = pci_address_pattern(b->entry);
    return first && second
               ? wildcard_matches(first, second) || wildcard_matches(second, first)
               : equal(name_of(a->entry), name_of(b->entry)) &&
                     equal(path_base(path_of(a->driver)), path_base(path_of(b->driver)));
}

/* Drivers of different makers, such as ROCm and rusticl, may well share a GPU. */
static bool are_two_installations(const struct device *a, const struct device *b)
{
    return a->driver != b->driver && driver_is_visible(a->driver) && driver_is_visible(b->driver) &&
           !a->driver->same_as.known && !b->driver->same_as.known &&
           equal(name_of(a->platform), name_of(b->platform)) && same_gpu(a, b);
}

static const char *release_of(const struct device *device)
{
    return string_or(property_text(device->entry, "CL_DRIVER_VERSION"), "unknown");
}

/* Compares the numbers in front, as in ROCm's "3581.0 (HSA1.1,LC)". */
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
    struct finding *added =
        driver_finding(report, other->driver, CODE_DUPLICATE_DRIVER, SEVERITY_WARNING,
                       "%s and %s are two installations of one driver, so programs see %s twice",
                       path_of(kept->driver), path_of(other->driver), name_of(kept->entry));
    added->evidence =
        xformat("%s gives device %s, with version %s; %s gives device %s, with version %s",
                driver_label(kept->driver), id_of(kept->entry), release_of(kept),
                driver_label(other->driver), id_of(other->entry), release_of(other));
    advise(added, "Keep one of them registered. This keeps %s.", driver_label(kept->driver));
    fix_disable(report, added, other->driver);
}

static bool is_reported(const struct report *report, const struct device *device)
{
    EACH (item, report->findings->items, report->findings->count)
        if (item->code == CODE_DUPLICATE_DRIVER &&
            driver_of_finding(report, item) == device->driver)
            return true;
    return false;
}

void rules_for_duplicates(struct report *report)
{
    EACH_DRIVER (driver, report)
        if (driver->same_as.known)
            rule_registered_twice(report, driver);
    AUTO(devices_free) struct devices devices = report_devices(report);
    for (size_t i = 0; i < devices.count; i++) {
        for (size_t j = i + 1; j < devices.count; j++) {
            const struct device *a = &devices.items[i];
            const struct device *b = &devices.items[j];
            if (!are_two_installations(a, b) || is_reported(report, a) || is_reported(report, b))
                continue;
            /* An adapter's own registration follows its updates, so that one stays. */
            const bool first_is_older = a->driver->source != DRIVER_FROM_ADAPTER && is_older(a, b);
            add_installed_twice(report, first_is_older ? b : a, first_is_older ? a : b);
        }
    }
}
