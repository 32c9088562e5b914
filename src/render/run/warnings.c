/* The warnings of runs. One that all devices share is given once. */
#include "render/run/parts.h"

static void gather_warnings(const struct run *run, struct list *warnings)
{
    list_extend(warnings, &run->warnings);
    EACH (output, run->unwritten, run->unwritten_count)
        list_add_owned(warnings,
                       xformat("%zu of %zu elements of %s were never written%s, the first being "
                               "%s[%zu]; a new buffer need not hold zeros",
                               output->count, output->total, output->argument,
                               output->partly ? " whole" : "", output->argument, output->first));
}

void render_run_warnings(const struct report *report)
{
    const struct runs *runs = report->runs;
    AUTO_FREE struct list *warnings = xcalloc(runs->count, sizeof *warnings);
    for (size_t i = 0; i < runs->count; i++)
        gather_warnings(&runs->items[i], &warnings[i]);
    for (size_t i = 0; i < runs->count; i++) {
        EACH (warning, warnings[i].items, warnings[i].count) {
            bool is_common = true;
            EACH (others, warnings, runs->count)
                is_common &= list_has(others, *warning);
            if (!is_common)
                put_line(ERR, PLAIN, "clprobe: warning: device %s: %s", runs->items[i].device,
                         *warning);
            else if (!i)
                put_line(ERR, PLAIN, "clprobe: warning: %s", *warning);
        }
    }
    EACH (list, warnings, runs->count)
        list_free(list);
}
