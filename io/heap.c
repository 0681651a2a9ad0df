#include "io/heap.h"

#include "core/memory.h"

#include <string.h>
#include <unistd.h>

/* These three are as the HDF5 file format has them, with addresses and lengths of 8 bytes. */
typedef struct __attribute__((packed)) {
    uint32_t length;
    uint64_t collection;
    uint32_t index;
} reference;

typedef struct {
    char signature[4], version_and_padding[4];
    uint64_t size;
} collection_header;

typedef struct {
    uint16_t index, references; /* index 0 is free space, whose size includes this header */
    uint32_t padding;
    uint64_t size;
} object_header;

/* An H5T_conv_t that leaves the stored bytes as they are. */
static herr_t keep_bytes(hid_t from, hid_t to, H5T_cdata_t *data, size_t count, size_t stride,
                         size_t background_stride, void *values, void *background, hid_t transfer) {
    (void)from, (void)count, (void)stride, (void)background_stride, (void)values, (void)background,
        (void)transfer;
    return data->command == H5T_CONV_INIT && H5Tget_size(to) != sizeof(reference) ? -1 : 0;
}

static bool read_references(hid_t attribute, hid_t type, reference *references) {
    static bool is_registered;
    hid_t raw = H5Tcreate(H5T_OPAQUE, sizeof(reference));
    if (!is_registered) is_registered = H5Tregister(H5T_PERS_SOFT, "skerry", type, raw, keep_bytes) >= 0;
    const bool ok = H5Aread(attribute, raw, references) >= 0;
    H5Tclose(raw);
    return ok;
}

/* What is not a collection at all, or runs past the file's end, HDF5 refuses by itself. */
static bool walk(int file, uint64_t address) {
    enum { MOST_BYTES = 1 << 28 };
    collection_header head;
    if (pread(file, &head, sizeof head, (off_t)address) != sizeof head ||
        memcmp(head.signature, "GCOL", 4) != 0)
        return true;
    if (head.size > MOST_BYTES) return false;
    char *bytes = sk_alloc(head.size, 1);
    bool passable = pread(file, bytes, head.size, (off_t)address) >= 0;
    object_header object;
    for (uint64_t at = sizeof head, step; passable && at + sizeof object <= head.size; at += step) {
        memcpy(&object, bytes + at, sizeof object);
        step = object.index ? sizeof object + SK_ROUND_UP(object.size, 8) : object.size;
        passable = step >= sizeof object && object.size <= head.size - at;
    }
    free(bytes);
    return passable;
}

bool sk_heap_is_passable(hid_t attribute, hid_t type, size_t count) {
    reference *references = SK_NEW(reference, count);
    const hid_t file = H5Iget_file_id(attribute);
    int *descriptor;
    bool passable = true;
    if (count && read_references(attribute, type, references) &&
        H5Fget_vfd_handle(file, H5P_DEFAULT, (void **)&descriptor) >= 0)
        for (size_t i = 0; i < count && passable; i++)
            passable = (i && references[i].collection == references[i - 1].collection) ||
                       walk(*descriptor, references[i].collection);
    H5Fclose(file);
    free(references);
    return passable;
}
