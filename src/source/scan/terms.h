/* Takes the condition of an #if apart, without evaluating it. */
#ifndef CLPROBE_SOURCE_SCAN_TERMS_H
#define CLPROBE_SOURCE_SCAN_TERMS_H

#include "base/list.h"

/* Adds the parts that && joins, each of which must hold; or else the whole condition. */
void add_terms(const char *condition, struct list *terms);
/* True if the term holds only where one of some macros is defined, which it then adds. */
bool find_wanted_macros(const char *term, struct list *macros);
/* Whether a compiler may define the macro by itself. */
bool may_be_predefined(const char *macro);

#endif
