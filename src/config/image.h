/* Grey images in Netpbm's formats, and as the data URLs in which a config keeps them.
 *
 * It reads PGM, and also PBM, PPM and the floats of PFM, as text or as bytes, with comments and any line
 * ends. A function that returns text returns NULL, or what is wrong, to follow the image's name. */
#ifndef SK_CONFIG_IMAGE_H
#define SK_CONFIG_IMAGE_H

#include "core/buffer.h"

typedef struct {
    int cols, rows;
    int white;      /* the greatest sample; 0 where samples are any floats */
    float *samples; /* (rows, cols), from the top left. The caller frees them, even after a fault */
} sk_image;

const char *sk_image_parse(const char *bytes, size_t size, sk_image *image);

bool sk_image_is_url(const char *text);
const char *sk_image_from_url(const char *url, sk_image *image);
/* A new string. Images with the same samples have the same one, however they were saved. */
char *sk_image_url(const sk_image *image);

#endif
