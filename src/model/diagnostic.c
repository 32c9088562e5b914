#include "model/diagnostic.h"

#include <inttypes.h>

static const char *const severity_names[] = {"error", "warning", "note"};
const struct codec severity_codec = ENUM_CODEC(severity_names, SEVERITY_ERROR);

const char *severity_name(enum severity severity)
{
    return severity_names[severity];
}

uint64_t echo_hash(const char *line, size_t length)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < length; i++)
        if (line[i] != ' ' && line[i] != '\t')
            hash = hash_bytes(hash, &line[i], 1);
    return hash;
}

/* Equal for the same words at the same place. Its remainder by SEVERITY_COUNT is the severity. */
static uint64_t hash_of(const struct diagnostic *diagnostic, uint64_t further)
{
    const uint64_t numbers[] = {diagnostic->place.line, diagnostic->place.column, further};
    uint64_t hash = hash_bytes(HASH_START, numbers, sizeof numbers);
    hash =
        hash_string(hash_string(hash, string_or(diagnostic->place.file, "")), diagnostic->message);
    return hash / 4 * SEVERITY_COUNT + diagnostic->severity;
}

struct diagnostic *diagnostics_add(struct diagnostics *list, const struct diagnostic *model)
{
    /* PoCL gives each of the preprocessor's warnings twice. */
    const uint64_t hash = hash_of(model, model->place.echo + model->compilation);
    AUTO_FREE char *key = xformat("%" PRIx64, hash);
    if (map_has(&list->seen, key))
        return NULL;
    /* An error that comes late still gets in; diagnostics_trim then makes room for it. */
    const size_t rivals =
        model->severity == SEVERITY_ERROR ? list->kept[SEVERITY_ERROR] : list->count;
    if (rivals >= MOST_DIAGNOSTICS) {
        list->omitted[model->severity]++;
        *APPEND(list->omitted_hashes, list->omitted_hash_count) = hash;
        return NULL;
    }
    map_add(&list->seen, key);
    list->kept[model->severity]++;
    struct diagnostic *added = APPEND(list->items, list->count);
    *added = *model;
    added->place.file = copy_string(model->place.file);
    added->place.source = copy_string(model->place.source);
    added->message = xstrdup(model->message);
    added->flag = copy_string(model->flag);
    added->arrival = map_count(&list->seen);
    return added;
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

void diagnostics_recount(struct diagnostics *list)
{
    uint64_t *hashes = list->omitted_hashes;
    if (!hashes)
        return;
    qsort(hashes, list->omitted_hash_count, sizeof *hashes, compare_hashes);
    for (size_t i = 1; i < list->omitted_hash_count; i++)
        list->omitted[hashes[i] % SEVERITY_COUNT] -= hashes[i] == hashes[i - 1];
    free(hashes);
    list->omitted_hashes = NULL;
    list->omitted_hash_count = 0;
}

static bool same_place(const struct place *a, const struct place *b)
{
    return a->line == b->line && a->column == b->column &&
           (a->file == b->file || equal(a->file, b->file));
}

void diagnostics_add_note(struct diagnostics *list, struct diagnostic *diagnostic,
                          const struct place *place, const char *message)
{
    /* A header that includes itself gives the same note hundreds of times. */
    const struct note *last =
        diagnostic->note_count ? &diagnostic->notes[diagnostic->note_count - 1] : NULL;
    if (list->note_count >= MOST_NOTES ||
        (last && same_place(&last->place, place) && equal(last->message, message)))
        return;
    list->note_count++;
    *APPEND(diagnostic->notes, diagnostic->note_count) =
        (struct note){{.file = copy_string(place->file),
                       .line = place->line,
                       .column = place->column,
                       .echo = place->echo},
                      xstrdup(message)};
}

void note_free(struct note *note)
{
    free(note->place.file);
    free(note->place.source);
    free(note->message);
}

void diagnostic_drop_note(struct diagnostic *diagnostic, size_t index)
{
    struct note *note = &diagnostic->notes[index];
    note_free(note);
    memmove(note, note + 1, (--diagnostic->note_count - index) * sizeof *note);
}

void diagnostic_free(struct diagnostic *diagnostic)
{
    for (size_t i = 0; i < diagnostic->note_count; i++)
        note_free(&diagnostic->notes[i]);
    free(diagnostic->notes);
    free(diagnostic->place.file);
    free(diagnostic->place.source);
    free(diagnostic->message);
    free(diagnostic->flag);
}

static void discard(struct diagnostics *list, struct diagnostic *diagnostic)
{
    list->kept[diagnostic->severity]--;
    diagnostic_free(diagnostic);
    diagnostic->message = NULL;
}

static void close_gaps(struct diagnostics *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].message)
            list->items[count++] = list->items[i];
    list->count = count;
}

void diagnostics_trim(struct diagnostics *list)
{
    size_t left = list->count;
    for (size_t i = list->count; left > MOST_DIAGNOSTICS && i-- > 0;) {
        if (list->items[i].severity != SEVERITY_ERROR) {
            list->omitted[list->items[i].severity]++;
            discard(list, &list->items[i]);
            left--;
        }
    }
    close_gaps(list);
}

void diagnostics_drop_errors(struct diagnostics *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].severity == SEVERITY_ERROR)
            discard(list, &list->items[i]);
    list->omitted[SEVERITY_ERROR] = 0;
    close_gaps(list);
}

void diagnostics_set_severity(struct diagnostics *list, struct diagnostic *diagnostic,
                              enum severity severity)
{
    list->kept[diagnostic->severity]--;
    list->kept[severity]++;
    diagnostic->severity = severity;
}

static int compare_diagnostics(const void *a, const void *b)
{
    const struct diagnostic *first = a;
    const struct diagnostic *second = b;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    if (first->order != NO_ORDER && first->place.column != second->place.column)
        return first->place.column < second->place.column ? -1 : 1;
    return first->arrival < second->arrival ? -1 : 1;
}

void diagnostics_sort(struct diagnostics *list)
{
    /* Places that the compiler spelled differently may have turned out to be one. */
    map_free(&list->seen);
    EACH (diagnostic, list->items, list->count) {
        AUTO_FREE char *key = xformat("%" PRIx64, hash_of(diagnostic, 0));
        if (!map_add(&list->seen, key))
            discard(list, diagnostic);
    }
    map_free(&list->seen);
    close_gaps(list);
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_diagnostics);
}

void diagnostics_free(struct diagnostics *list)
{
    for (size_t i = 0; i < list->count; i++)
        discard(list, &list->items[i]);
    free(list->items);
    free(list->omitted_hashes);
    map_free(&list->seen);
    *list = (struct diagnostics){0};
}

/* A flood of diagnostics repeats a few files and notes, so the encoder makes each value once. */
struct encoder {
    struct map strings;
    struct map notes;
};

static js *encode_string_once(struct encoder *encoder, const char *string)
{
    if (!string)
        return NULL;
    struct map_entry *entry = map_put(&encoder->strings, string);
    return entry->pointer = entry->pointer ? js_share(entry->pointer) : js_string(string);
}

static js *encode_place(struct encoder *encoder, const struct place *place)
{
    js *json = js_object();
    js_set(json, "file", encode_string_once(encoder, place->file));
    js_set(json, "line", place->line ? js_uint(place->line) : NULL);
    js_set(json, "column", place->column ? js_uint(place->column) : NULL);
    return json;
}

static void encode_excerpt(js *json, const struct place *place)
{
    if (place->source)
        js_set_text(json, "source", place->source);
    if (place->source_column > 1)
        js_set_uint(json, "source_column", place->source_column);
    if (place->source_character != place->source_column)
        js_set_uint(json, "source_character", place->source_character);
}

static js *encode_note_once(struct encoder *encoder, const struct note *note)
{
    const struct place *place = &note->place;
    AUTO_FREE char *key = xformat("%s:%zu:%zu:%s", string_or(place->file, ""), place->line,
                                  place->column, note->message);
    struct map_entry *entry = map_put(&encoder->notes, key);
    if (entry->pointer)
        return js_share(entry->pointer);
    js *json = encode_place(encoder, place);
    js_set(json, "message", encode_string_once(encoder, note->message));
    encode_excerpt(json, place);
    return entry->pointer = json;
}

static js *encode_diagnostic(struct encoder *encoder, const struct diagnostic *diagnostic)
{
    js *json = encode_place(encoder, &diagnostic->place);
    js_set(json, "severity", encode_string_once(encoder, severity_name(diagnostic->severity)));
    js_set_text(json, "message", diagnostic->message);
    js *notes = js_set(json, "notes", js_array());
    EACH (note, diagnostic->notes, diagnostic->note_count)
        js_push(notes, encode_note_once(encoder, note));
    if (diagnostic->flag)
        js_set(json, "flag", encode_string_once(encoder, diagnostic->flag));
    if (diagnostic->code)
        js_set_text(json, "code", code_name(diagnostic->code));
    if (diagnostic->order != NO_ORDER)
        js_set_uint(json, "order", diagnostic->order);
    encode_excerpt(json, &diagnostic->place);
    return json;
}

static js *encode_diagnostics(const void *value)
{
    const struct diagnostics *list = value;
    struct encoder encoder = {0};
    js *json = js_array();
    EACH (diagnostic, list->items, list->count)
        js_push(json, encode_diagnostic(&encoder, diagnostic));
    map_free(&encoder.strings);
    map_free(&encoder.notes);
    return json;
}

static js *encode_omissions(const void *value)
{
    const size_t *omitted = ((const struct diagnostics *)value)->omitted;
    if (!omitted[SEVERITY_ERROR] && !omitted[SEVERITY_WARNING] && !omitted[SEVERITY_NOTE])
        return NULL;
    js *json = js_object();
    js_set_uint(json, "errors", omitted[SEVERITY_ERROR]);
    js_set_uint(json, "warnings", omitted[SEVERITY_WARNING]);
    js_set_uint(json, "notes", omitted[SEVERITY_NOTE]);
    return json;
}

static void release_diagnostics(void *list)
{
    diagnostics_free(list);
}

const struct codec diagnostics_codec = {sizeof(struct diagnostics), .encode = encode_diagnostics,
                                        .release = release_diagnostics};
const struct codec omissions_codec = {sizeof(struct diagnostics), .encode = encode_omissions};
