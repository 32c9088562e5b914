/* The standard streams, and the terminal that they may lead to. */
#ifndef CLPROBE_OS_CONSOLE_H
#define CLPROBE_OS_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

/* Makes a write to a closed stream, a broken pipe or a file at its limit fail with an error. */
void console_prepare(void);
bool console_is_terminal(FILE *stream);
/* Whether it is a terminal that acts on the escape sequences for colours. */
bool console_takes_escapes(FILE *stream);
/* These two set errno on failure. The bytes are whole characters of UTF-8. */
bool console_write(FILE *stream, const char *bytes, size_t length);
bool console_flush(FILE *stream);
/* 0 if it is not known. */
size_t console_columns(FILE *stream);
/* Between these two, all that goes to standard output is dropped. They do not nest. */
void console_mute(void);
void console_unmute(void);

#endif
