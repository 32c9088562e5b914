#include "os/registry.h"

void registry_values_free(const struct registry_values *values)
{
    EACH (value, values->items, values->count)
        free(value->name);
    free(values->items);
}

void display_adapters_free(const struct display_adapters *adapters)
{
    EACH (adapter, adapters->items, adapters->count) {
        free(adapter->instance);
        free(adapter->name);
        free(adapter->address);
        free(adapter->service);
        free(adapter->opencl_library);
        free(adapter->graphics_library);
    }
    free(adapters->items);
}

#ifndef _WIN32
struct registry_values registry_values_of(enum registry_hive hive, const char *key)
{
    (void)hive;
    (void)key;
    return (struct registry_values){0};
}

struct display_adapters display_adapters_find(void)
{
    return (struct display_adapters){0};
}

char *pack_library(void)
{
    return NULL;
}

char *system_library_directory(void)
{
    return NULL;
}
#endif
