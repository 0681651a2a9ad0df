/* The numbers that tell builds, files and results apart. */
#ifndef SK_CORE_VERSION_H
#define SK_CORE_VERSION_H

#define SK_VERSION "0.3.0"

enum {
    SK_FORMAT_VERSION = 3, /* rises when the layout of a stored file changes */
    SK_RESULTS_VERSION = 1 /* rises when any resolved config gives other results */
};

/* The version, the commit and the compiler, in one line. */
extern const char sk_build[];

#endif
