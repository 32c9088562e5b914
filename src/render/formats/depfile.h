/* BRIDGE */
#include "render/formats/formats.h"

bool depfile_check(const char *target, const js *paths, struct text *error);
void depfile_write(struct text *text, const char *target, const js *paths);
