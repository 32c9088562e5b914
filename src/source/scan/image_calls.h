/* The built-in functions with which a kernel reads or writes an image, by its text alone. */
#ifndef CLPROBE_SOURCE_SCAN_IMAGE_CALLS_H
#define CLPROBE_SOURCE_SCAN_IMAGE_CALLS_H

#include "source/files/program.h"

/*
 * Adds the name of each read_image and write_image function that the kernel calls on the parameter.
 * Adds none unless the text shows that one is called, and that the image goes nowhere else.
 * Returns whether the kernel hands the image to a function of the program.
 */
bool image_calls_of(const struct program *program, const char *kernel, const char *parameter,
                    struct list *calls);

#endif
