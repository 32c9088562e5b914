/* What `explain` says of each hint's code. */
#ifndef CLPROBE_MODEL_HINT_GLOSSARY_H
#define CLPROBE_MODEL_HINT_GLOSSARY_H

#include "base/glossary.h"

extern const struct glossary_entry hint_glossary[];

#endif
