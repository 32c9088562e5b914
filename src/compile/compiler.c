#include "compile/compiler.h"

#include "device/quirks.h"
#include "model/device.h"

static bool are_identical(const struct device *a, const struct device *b)
{
    static const char *const names[] = {"CL_DEVICE_NAME", "CL_DEVICE_VERSION", "CL_DRIVER_VERSION",
                                        "CL_DEVICE_EXTENSIONS", "CL_DEVICE_LOCAL_MEM_SIZE"};
    bool identical = a->platform == b->platform && property_text(a->entry, "CL_DEVICE_NAME");
    for (size_t i = 0; identical && i < COUNT_OF(names); i++)
        identical = js_equal(property(a->entry, names[i]), property(b->entry, names[i]));
    return identical;
}

static struct compiler *twin_of(const struct compilers *compilers, const struct device *device)
{
    for (size_t i = 0; i < compilers->count; i++)
        if (are_identical(&compilers->items[i].device, device))
            return &compilers->items[i];
    return NULL;
}

static struct compiler_abilities abilities_of(const struct device *device)
{
    return (struct compiler_abilities){
        .takes_spirv = device_can(device->entry, "spirv"),
        .takes_binary = true,
        .gives_binary = true,
        .lacks_assembly =
            quirk_of(device, QUIRK_BINARY_IS_ASSEMBLY)
                ? NULL
                : "of the drivers, only NVIDIA's gives assembly; for AMD and Intel, use --target",
    };
}

void compilers_add_targets(struct compilers *compilers, const struct targets *targets)
{
    EACH (target, targets->items, targets->count) {
        *APPEND(compilers->items, compilers->count) =
            (struct compiler){.device = target->device,
                              .team = target->team,
                              .address = js_share(target->address),
                              .abilities = target->abilities,
                              .is_target = true,
                              .is_approximate = !target->entry.exact};
    }
}

void compilers_add_devices(struct compilers *compilers, const struct probe *probe,
                           const struct devices *devices, bool merge_identical)
{
    EACH (device, devices->items, devices->count) {
        struct compiler *twin = merge_identical ? twin_of(compilers, device) : NULL;
        const struct device_address address = probe_address(probe, device);
        if (twin)
            list_add(&twin->identical, id_of(device->entry));
        else
            *APPEND(compilers->items, compilers->count) =
                (struct compiler){.device = *device,
                                  .team = probe_team(probe, device),
                                  .address = order_encode("build", &device_address_codec, &address),
                                  .abilities = abilities_of(device)};
    }
}

void compilers_free(struct compilers *compilers)
{
    for (size_t i = 0; i < compilers->count; i++) {
        list_free(&compilers->items[i].identical);
        js_free(compilers->items[i].address);
    }
    free(compilers->items);
    *compilers = (struct compilers){0};
}
