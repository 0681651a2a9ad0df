/* What the HDF5 readers and writers share. */
#ifndef SK_IO_H5_H
#define SK_IO_H5_H

#include "config/json.h"
#include "io/table.h"

#include <hdf5.h>

/* Before any other use of HDF5. */
void sk_h5_setup(void);

hid_t sk_h5_type(sk_type type);

/* A new file access list. HDF5's own locks are off: a file is whole before it gets its name and never
 * changes after, and many cluster file systems refuse locks. */
hid_t sk_h5_access(void);

/* Why the last HDF5 call failed: the system's reason if there is one, else the library's. */
const char *sk_h5_cause(void);

/* Attributes from a JSON object of whole numbers, strings and lists of strings. Strings are of variable
 * length, which h5py reads as str. */
bool sk_h5_put_attributes(hid_t object, const cJSON *attributes);
/* A new object with the attributes of those types, or NULL. */
cJSON *sk_h5_get_attributes(hid_t object);

/* Makes a table's group and datasets. `layout` gives each column's new creation list. */
typedef hid_t sk_h5_layout(const sk_table *table, const sk_column *column, hid_t space, const void *context);
bool sk_h5_put_table(hid_t file, const sk_table *table, int64_t rows, sk_h5_layout *layout,
                     const void *context);

hid_t sk_h5_open_column(hid_t file, const sk_table *table, const sk_column *column);

#endif
