/* Which OpenCL C would give a program a built-in on a device. */
#include "compile/hints/builtins.h"
#include "model/device.h"

static bool has_all(const js *device, const char *names)
{
    AUTO(list_free) struct list parts = {0};
    list_split(&parts, names, "+");
    EACH (part, parts.items, parts.count)
        if (!device_has(device, *part))
            return false;
    return true;
}

bool device_has_provider(const js *device, const struct builtin *builtin)
{
    AUTO(list_free) struct list providers = {0};
    list_split(&providers, builtin->providers, " ");
    EACH (provider, providers.items, providers.count)
        if (has_all(device, *provider))
            return true;
    return !builtin->providers || (builtin->is_as_wide_as_addresses &&
                                   property_uint(device, "CL_DEVICE_ADDRESS_BITS", 0) == 32);
}

void describe_missing_providers(struct text *text, const js *device, const struct builtin *builtin)
{
    const char *joint = "";
    for (const char *at = builtin->providers; *at; at += strspn(at, " +")) {
        AUTO_FREE char *name = xstrndup(at, strcspn(at, " +"));
        at += strlen(name);
        if (!device_has(device, name)) {
            text_format(text, "%s%s", joint, name);
            joint = " and ";
        }
        if (*at == ' ')
            joint = " or ";
    }
}

bool standard_offers(const js *device, unsigned standard, const struct builtin *builtin)
{
    return standard >= builtin->since && device_takes_language(device, standard) &&
           (device_has_provider(device, builtin) ||
            (standard == 200 && builtin_is_core_in_2_0(builtin)));
}

unsigned standard_offering(const js *device, const struct builtin *builtin)
{
    static const unsigned preferred[] = {102, 300, 301, 200};
    for (size_t i = 0; i < COUNT_OF(preferred); i++)
        if (standard_offers(device, preferred[i], builtin))
            return preferred[i];
    return 0;
}
