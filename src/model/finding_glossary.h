/* What `explain` says of each finding's code. */
#ifndef CLPROBE_MODEL_FINDING_GLOSSARY_H
#define CLPROBE_MODEL_FINDING_GLOSSARY_H

#include "base/glossary.h"

extern const struct glossary_entry finding_glossary[];

#endif
