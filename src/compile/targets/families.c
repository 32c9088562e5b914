/* Gives each name to the family of targets that it belongs to. */
#include "compile/targets/internal.h"

static const struct target_family *const families[] = {&amd_targets, &intel_targets,
                                                       &profile_targets};

static void search_free(struct target_search *search)
{
    EACH (ocloc, search->editions, EDITION_COUNT) {
        free(ocloc->library);
        codec_release(&ocloc_facts_codec, &ocloc->facts);
        text_free(&ocloc->problem);
    }
    codec_release(&clang_facts_codec, &search->clang);
}

static enum exit_status resolve(struct target_search *search, const char *name, struct text *error)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i]->claims(name))
            return families[i]->add(search, name, error);
    fail(error, "there is no such target; 'clprobe targets' lists them");
    return STATUS_USAGE;
}

enum exit_status targets_resolve(struct targets *targets, struct probe *probe,
                                 const struct list *names, struct text *error)
{
    AUTO(search_free) struct target_search search = {targets, probe};
    EACH (name, names->items, names->count) {
        AUTO(text_free) struct text reason = {0};
        const enum exit_status status = resolve(&search, *name, &reason);
        if (status != STATUS_OK) {
            fail(error, "--target %s: %s", *name, text_view(&reason));
            return status;
        }
    }
    return STATUS_OK;
}

static void list_family(struct offline_targets *list, struct probe *probe,
                        const struct target_family *family)
{
    AUTO(targets_free) struct targets targets = {0};
    AUTO(search_free) struct target_search search = {&targets, probe};
    struct text problem = {0};
    family->add(&search, NULL, &problem);
    struct offline_family *entry = APPEND(list->families, list->family_count);
    *entry = (struct offline_family){xstrdup(family->title), xstrdup(family->names), problem.data};
    EACH (target, targets.items, targets.count) {
        offline_targets_add(list, &target->entry);
        list_add(&entry->targets, target->entry.id);
    }
}

void targets_list(struct offline_targets *list, struct probe *probe, const char *name)
{
    list->is_reported = true;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        /* The first claim counts, since a file may have the name of a family too. */
        if (!name || (!list->family_count && families[i]->claims(name)))
            list_family(list, probe, families[i]);
}
