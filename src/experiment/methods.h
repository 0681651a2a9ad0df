/* A run in words, for a paper's methods: paragraphs in the order of the ODD protocol (Grimm and others,
 * 2020), and then tables of all its settings. */
#ifndef SK_EXPERIMENT_METHODS_H
#define SK_EXPERIMENT_METHODS_H

#include "core/error.h"

/* Appends Markdown. `run` is a run's folder or its record. */
bool sk_methods_describe(const char *run, sk_buffer *text, sk_error *error);

#endif
