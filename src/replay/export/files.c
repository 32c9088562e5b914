/* The names and the files of an export. */
#include "replay/export/parts.h"

#include "os/file.h"

#include <errno.h>

void export_add_directory(struct export_job *job, const char *name)
{
    AUTO(list_free) struct list steps = {0};
    AUTO(text_free) struct text path = {0};
    path_split(&steps, name);
    text_put(&path, job->directory);
    for (size_t i = 0; !job->error->length && i <= steps.count; i++) {
        if (!is_directory(path.data) && !make_directory(path.data))
            fail(job->error, "cannot create %s: %s", path.data, strerror(errno));
        if (i < steps.count)
            text_format(&path, "/%s", steps.items[i]);
    }
}

void export_add_file(struct export_job *job, const char *name, const void *bytes, size_t length)
{
    AUTO_FREE char *parent = path_parent(name);
    AUTO_FREE char *path = path_join(job->directory, name);
    export_add_directory(job, parent);
    if (!job->error->length)
        file_replace(path, bytes, length, job->error);
}

/* The index keeps it apart from every other name in the program. */
char *export_name_of(const struct export_job *job, size_t parameter)
{
    enum { LONGEST_NAME = 64 };
    const char *name =
        string_or(job->launch.bench->plan.parameters[parameter].declaration->name, "");
    size_t length = 0;
    while (length < LONGEST_NAME && (is_alphanumeric(name[length]) || name[length] == '_'))
        length++;
    return xformat("arg%zu%s%.*s", parameter, length ? "_" : "", (int)length, name);
}

/* A question mark could start a trigraph, and a star beside a slash start or end a comment. */
void put_literal(struct text *code, const char *string)
{
    text_char(code, '"');
    for (const char *at = string; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        if (byte == '"' || byte == '\\' || (byte == '?' && at > string && at[-1] == '?'))
            text_format(code, "\\%c", byte);
        else if (byte < ' ' || byte > '~' ||
                 (byte == '*' && (at[1] == '/' || (at > string && at[-1] == '/'))))
            text_format(code, "\\%03o", byte);
        else
            text_char(code, *at);
    }
    text_char(code, '"');
}
