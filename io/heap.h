/* HDF5 keeps text of variable length in a global heap, which has no checksum. Where a stretch of that heap
 * reads as zeros, HDF5 1.10 loops for ever, so the heap is walked here first. */
#ifndef SK_IO_HEAP_H
#define SK_IO_HEAP_H

#include <hdf5.h>
#include <stdbool.h>

/* Whether it is safe to read an attribute of `count` such texts, in a file that one process has open. */
bool sk_heap_is_passable(hid_t attribute, hid_t type, size_t count);

#endif
