/* The layers that a loader puts between a program and its drivers. */
#ifndef CLPROBE_DEVICE_LAYERS_H
#define CLPROBE_DEVICE_LAYERS_H

#include "pool/pool.h"

/*
 * The directory whose .lay files the loader reads in this environment, or NULL. The root, "" on
 * the real machine, goes before the default one. The caller frees it.
 */
char *layer_directory(const js *loader, const char *root);
/* A report's host.layers, nearest to the driver first. The directory may be NULL. */
js *layers_discover(const js *loader, const char *directory);
void team_without_layers(struct team *team);
void team_with_one_layer(struct team *team, const js *layer);
/* Undoes those two. The directory is that of layer_directory. */
void team_with_all_layers(struct team *team, const char *directory);

#endif
