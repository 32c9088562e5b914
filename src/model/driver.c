#include "model/driver.h"

#include "model/report.h"

driver_entry *driver_stand_in(const char *icd)
{
    js *driver = js_object();
    if (icd)
        js_set_text(driver, "icd", icd);
    return driver;
}

void driver_free(driver_entry *driver)
{
    js_free(driver);
}

const char *driver_icd(const driver_entry *driver)
{
    return js_text(driver, "icd");
}

enum outcome driver_outcome(const driver_entry *driver)
{
    enum outcome outcome = OUTCOME_OK;
    if (js_has(driver, "status"))
        codec_decode(&outcome_codec, &outcome, js_get(driver, "status"));
    return outcome;
}

bool driver_is_visible(const driver_entry *driver)
{
    return !js_has(driver, "visible") || js_flag(driver, "visible");
}

bool driver_is_selected(const driver_entry *driver)
{
    return js_flag(driver, "selected");
}

bool driver_has_faulted(const driver_entry *driver)
{
    return is_fault(driver);
}

bool driver_is_layers_victim(const driver_entry *driver)
{
    return js_has(driver, "with_layers");
}

void driver_describe_fault(struct text *text, const driver_entry *driver,
                           const struct verdict *fault)
{
    text_put(text, driver_label(driver));
    if (js_text(driver, "icd") && js_text(driver, "library"))
        text_format(text, " (%s)", js_text(driver, "library"));
    text_char(text, ' ');
    if (fault)
        verdict_describe_fault(text, fault);
    else
        describe_fault(text, driver);
}

void driver_record_fault(driver_entry *driver, const struct verdict *verdict)
{
    if (outcome_is_fault(verdict->outcome))
        record_fault(driver, outcome_name(verdict->outcome), verdict->call, verdict->detail);
}

bool driver_is_stand_in(const driver_entry *driver)
{
    return driver && !js_has(driver, "status");
}
