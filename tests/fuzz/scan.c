#include "fuzz/properties.h"

#include "source/scan/scan.h"

static struct kernel_matches matches_in(const char *text)
{
    struct outline *outline = outline_new(text);
    struct macros macros = {0};
    macros_add(&macros, outline, 1);
    AUTO(map_free) struct map prototypes = {0};
    const struct kernel_matches found =
        find_heads(outline, &macros, 1, macros_may_generate(&macros), &prototypes);
    const struct kernel_matches declared = find_declared_heads(outline, &macros, 1, &prototypes);
    for (size_t i = 0; i < declared.count; i++)
        kernel_match_free(&declared.items[i]);
    free(declared.items);
    for (size_t i = 0; i < found.count; i++) {
        struct list conditions = {0};
        branch_conditions(outline->branches, found.items[i].branch, &conditions);
        HOLDS(conditions.count < outline->branch_count);
        HOLDS(branch_reach(outline->branches, found.items[i].branch, &conditions) == REACH_ALWAYS ||
              conditions.count || outline->branches[1].is_include_guard);
        list_free(&conditions);
    }
    macros_free(&macros);
    outline_free(outline);
    return found;
}

static void check_match(const struct text *text, const struct kernel_match *match)
{
    struct lexer lexer = lexer_open(text->data + match->offset);
    const struct token name = lexer_next(&lexer);
    HOLDS(token_is(&name, match->name));
    HOLDS(match->line == line_at(text, match->offset));
    HOLDS(contains(match->signature, match->name) && !strpbrk(match->signature, "\r\n"));
    HOLDS(match->kind != MATCH_KERNEL || match->signature[match->parameters_offset] == '(');
}

static void check_functions(const struct text *text)
{
    const struct defined_functions functions = outline_functions(text->data);
    EACH (function, functions.items, functions.count)
        HOLDS(function->first.start <= function->name.start &&
              function->name.start < function->body.at && function->body.at <= function->end &&
              function->end <= text->data + text->length);
    free(functions.items);
}

static void check_sites(const struct text *text)
{
    struct sites sites = find_sites(text->data, "last");
    for (size_t i = 0; i < sites.count; i++) {
        const struct site *site = &sites.items[i];
        HOLDS(site->offset <= text->length && (!i || site[-1].offset <= site->offset));
        HOLDS(site->kind != SITE_UNSET || strchr(",;", text->data[site->offset]));
    }
    sites_free(&sites);
}

/* Each match is where it says, once; and whatever comes before, a later kernel is found. */
void check_scan(const struct text *input)
{
    struct text text = {0};
    text_put(&text, text_view(input));
    /* The input could define the name, or the words around it. */
    const bool may_interfere = contains(text.data, "define");
    text_put(&text, " \n\n/**/ \n;\n__kernel void last(global int *a, int b) {}");
    const struct kernel_matches found = matches_in(text.data);
    for (size_t i = 0; i < found.count; i++) {
        check_match(&text, &found.items[i]);
        HOLDS(!i || found.items[i - 1].offset <= found.items[i].offset);
    }
    const struct kernel_match *last = found.count ? &found.items[found.count - 1] : NULL;
    HOLDS(may_interfere || (last && equal(last->name, "last") && last->parameters.arity_known &&
                            last->parameters.arity == 2));
    for (size_t i = 0; i < found.count; i++)
        kernel_match_free(&found.items[i]);
    free(found.items);
    check_functions(&text);
    check_sites(&text);
    text_free(&text);
}
