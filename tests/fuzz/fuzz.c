/* The libFuzzer entry point. FUZZ_TARGET names the property. */
#include "fuzz/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t i = 0;
    while (i < property_count && !equal(getenv("FUZZ_TARGET"), properties[i].name))
        i++;
    if (i == property_count)
        abort();
    struct text input = {0};
    text_add(&input, data, size);
    properties[i].check(&input);
    text_free(&input);
    return 0;
}
