/* Saves the headers that an application gives to clCompileProgram. */
#ifndef CLPROBE_TRACE_SAVE_EMBEDDED_H
#define CLPROBE_TRACE_SAVE_EMBEDDED_H

#include "trace/texts.h"

/*
 * Returns their directory in the archive, or NULL if there are none. `sets` leads from the hash of
 * each set to its directory, and `paths` gets the path of each name's copy.
 */
const char *embedded_save(js *sets, struct traced_texts *known, struct archive *archive,
                          struct traced_call *call, js *paths);

#endif
