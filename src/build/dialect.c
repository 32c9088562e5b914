#include "build/dialect.h"

#include "report/device.h"

static bool has_all(const js *device, const char *names)
{
    struct list parts = {0};
    bool found = true;
    list_split(&parts, names, "+");
    for (size_t i = 0; i < parts.count; i++)
        found = found && device_has(device, parts.items[i]);
    list_free(&parts);
    return found;
}

bool device_has_provider(const js *device, const struct builtin *builtin)
{
    struct list providers = {0};
    bool found = !builtin->providers;
    list_split(&providers, builtin->providers, " ");
    for (size_t i = 0; i < providers.count; i++)
        found = found || has_all(device, providers.items[i]);
    list_free(&providers);
    return found;
}

bool standard_offers(const js *device, unsigned standard, const struct builtin *builtin)
{
    return standard >= builtin->since && device_takes_language(device, standard) &&
           (device_has_provider(device, builtin) ||
            (standard == 200 && builtin_is_core_in_2_0(builtin)));
}

unsigned standard_offering(const js *device, const struct builtin *builtin)
{
    static const unsigned preferred[] = {102, 300, 200};
    for (size_t i = 0; i < COUNT_OF(preferred); i++)
        if (standard_offers(device, preferred[i], builtin))
            return preferred[i];
    return 0;
}
