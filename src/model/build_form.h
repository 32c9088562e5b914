/* What a program is made from. */
#ifndef CLPROBE_MODEL_BUILD_FORM_H
#define CLPROBE_MODEL_BUILD_FORM_H

enum form { FORM_SOURCE, FORM_SPIRV, FORM_BINARY };

#endif
