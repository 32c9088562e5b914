/* What `clprobe explain` says of one code. */
#ifndef CLPROBE_BASE_GLOSSARY_H
#define CLPROBE_BASE_GLOSSARY_H

/* A table of these ends with a row that has no meaning. */
struct glossary_entry {
    const char *name;
    const char *meaning;
    /* One per line, the likeliest first; NULL if none is known. */
    const char *causes;
    /* Commands, likewise. APPLICATION, FILE.cl and OTHER.cl stand for the user's own. */
    const char *next;
};

#endif
