#include "config/image.h"

#include "config/map.h"
#include "core/maths.h"
#include "core/memory.h"

#include <ctype.h>

#define SCHEME "data:"
#define ENCODING ";base64,"
#define TOO_SHORT "ends before its last pixel"

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

typedef struct {
    const unsigned char *at, *end;
} source;

static void pass_comment(source *s) {
    while (s->at < s->end && *s->at != '\n' && *s->at != '\r') s->at++;
}

static void pass_blanks(source *s) {
    while (s->at < s->end && (*s->at == '#' || isspace(*s->at)))
        if (*s->at++ == '#') pass_comment(s);
}

/* The next whole number, of at most this many digits; or SK_NONE. */
static int take_number(source *s, int digits) {
    int number = SK_NONE;
    pass_blanks(s);
    for (; digits-- && s->at < s->end && isdigit(*s->at); s->at++)
        number = SK_MAX(number, 0) * 10 + (*s->at - '0');
    return number;
}

/* Moves to the first pixel of a binary image of `size` bytes. One blank ends the header, or CR LF if the file
 * has a byte to spare. */
static bool reach_bytes(source *s, size_t size) {
    if (s->at < s->end && *s->at == '#') pass_comment(s);
    if ((size_t)(s->end - s->at) <= size || !isspace(*s->at)) return false;
    s->at += 1 + (s->at[0] == '\r' && s->at[1] == '\n' && (size_t)(s->end - s->at) > size + 1);
    return true;
}

/* A negative scale means little-endian floats. The rows go upward. */
static const char *read_floats(source *s, sk_image *image) {
    pass_blanks(s);
    const bool is_little = s->at < s->end && *s->at == '-';
    while (s->at < s->end && !isspace(*s->at)) s->at++;
    if (!reach_bytes(s, (size_t)image->cols * (size_t)image->rows * sizeof(float))) return TOO_SHORT;
    for (int row = image->rows; row--;)
        for (int col = 0; col < image->cols; col++, s->at += sizeof(float)) {
            uint32_t bits;
            memcpy(&bits, s->at, sizeof bits);
            image->samples[row * image->cols + col] =
                sk_from_bits(is_little ? bits : __builtin_bswap32(bits));
        }
    return NULL;
}

/* Reads a PBM image, in which 1 is black. */
static const char *read_bits(source *s, bool in_bytes, sk_image *image) {
    const int row_bytes = (image->cols + 7) / 8;
    image->white = 1;
    if (in_bytes && !reach_bytes(s, (size_t)row_bytes * (size_t)image->rows)) return TOO_SHORT;
    for (int row = 0; row < image->rows; row++)
        for (int col = 0; col < image->cols; col++) {
            const int bit =
                in_bytes ? s->at[row * row_bytes + col / 8] >> (7 - col % 8) & 1 : take_number(s, 1);
            if (bit == SK_NONE) return TOO_SHORT;
            image->samples[row * image->cols + col] = (float)!bit;
        }
    return NULL;
}

static int take_sample(source *s, bool in_bytes, int white) {
    if (!in_bytes) return take_number(s, 9);
    const int first = *s->at++;
    return white > UINT8_MAX ? first << 8 | *s->at++ : first;
}

/* A colour counts by its brightness, with the weights of ITU-R BT.601. */
static const char *read_samples(source *s, bool in_bytes, int channels, sk_image *image) {
    static const int thousandths[] = {299, 587, 114};
    const int count = image->cols * image->rows, white = image->white = take_number(s, 9);
    if (white < 1 || white > UINT16_MAX) return "has no greatest value from 1 to 65535 in its header";
    if (in_bytes && !reach_bytes(s, (size_t)count * (size_t)channels * (white > UINT8_MAX ? 2 : 1)))
        return TOO_SHORT;
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (int channel = 0; channel < channels; channel++) {
            const int sample = take_sample(s, in_bytes, white);
            if (sample == SK_NONE)
                return s->at == s->end ? TOO_SHORT : "has a pixel that is not a whole number";
            if (sample > white) return "has a pixel above the greatest value in its header";
            sum += sample * (channels == 1 ? 1000 : thousandths[channel]);
        }
        const int grey = (sum + 500) / 1000;
        image->samples[i] = (float)grey;
    }
    if (in_bytes) return NULL;
    pass_blanks(s);
    return s->at < s->end && (isdigit(*s->at) || *s->at == '.')
               ? "has more than the pixels that its header gives"
               : NULL;
}

static const char *parse(source s, sk_image *image) {
    if (s.end - s.at >= 3 && !memcmp(s.at, "\xef\xbb\xbf", 3)) s.at += 3;
    pass_blanks(&s);
    if (s.end - s.at < 2 || s.at[0] != 'P' || !s.at[1] || !strchr("123456f", s.at[1]))
        return "is not a PGM image; save it as one, as with: convert image.png image.pgm";
    const int form = s.at[1];
    s.at += 2;
    image->cols = take_number(&s, 9);
    image->rows = take_number(&s, 9);
    if (SK_MIN(image->cols, image->rows) < 1 || SK_MAX(image->cols, image->rows) > SK_MOST_MAP_CELLS)
        return "must be from 1 to 4096 pixels wide and high";
    image->samples = SK_NEW(float, image->cols * image->rows);
    return form == 'f' ? read_floats(&s, image)
           : form == '1' || form == '4'
               ? read_bits(&s, form == '4', image)
               : read_samples(&s, form > '4', form == '3' || form == '6' ? 3 : 1, image);
}

const char *sk_image_parse(const char *bytes, size_t size, sk_image *image) {
    const unsigned char *first = (const unsigned char *)bytes;
    *image = (sk_image){0};
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return parse((source){first, first + size}, image);
    unsigned char *narrow = SK_NEW(unsigned char, size / 2); /* from UTF-16, as PowerShell writes text */
    for (size_t i = 1; i < size / 2; i++) narrow[i - 1] = first[2 * i + (*first == 0xfe)];
    const char *fault = parse((source){narrow, narrow + size / 2 - 1}, image);
    free(narrow);
    return fault;
}

bool sk_image_is_url(const char *text) {
    return !strncmp(text, SCHEME, strlen(SCHEME));
}

const char *sk_image_from_url(const char *url, sk_image *image) {
    const char *at = sk_image_is_url(url) ? strstr(url, ENCODING) : NULL;
    *image = (sk_image){0};
    if (!at) return "is neither a path nor a data URL in base64";
    uint8_t values[UINT8_MAX + 1] = {0}; /* each plus 1 */
    for (int i = 0; base64[i]; i++) values[(int)base64[i]] = (uint8_t)(i + 1);
    char *bytes = SK_NEW(char, strlen(at));
    size_t size = 0;
    uint32_t held = 0;
    int bits = 0;
    for (at += strlen(ENCODING); values[(uint8_t)*at]; at++) {
        held = held << 6 | (values[(uint8_t)*at] - 1u);
        if ((bits += 6) >= 8) bytes[size++] = (char)(held >> (bits -= 8));
    }
    const char *fault = sk_image_parse(bytes, size, image);
    free(bytes);
    return fault;
}

static void write_image(const sk_image *image, sk_buffer *bytes) {
    const size_t cols = (size_t)image->cols, count = cols * (size_t)image->rows;
    if (!image->white) {
        sk_buffer_printf(bytes, "Pf %d %d -1\n", image->cols, image->rows);
        for (size_t row = (size_t)image->rows; row--;)
            sk_buffer_put(bytes, image->samples + row * cols, cols * sizeof(float));
        return;
    }
    sk_buffer_printf(bytes, "P5 %d %d %d\n", image->cols, image->rows, image->white);
    uint8_t *byte = sk_buffer_grow(bytes, count * (image->white > UINT8_MAX ? 2 : 1));
    for (size_t i = 0; i < count; i++) {
        if (image->white > UINT8_MAX) *byte++ = (uint8_t)((int)image->samples[i] >> 8);
        *byte++ = (uint8_t)(int)image->samples[i];
    }
}

char *sk_image_url(const sk_image *image) {
    sk_buffer bytes = {0}, url = {0};
    write_image(image, &bytes);
    sk_buffer_printf(&url, SCHEME "image/x-portable-%s" ENCODING, image->white ? "graymap" : "floatmap");
    char *digit = sk_buffer_grow(&url, (bytes.size + 2) / 3 * 4);
    for (size_t first = 0; first < bytes.size; first += 3) {
        uint32_t three = 0;
        for (size_t i = first; i < first + 3; i++)
            three = three << 8 | (i < bytes.size ? (uint8_t)bytes.data[i] : 0);
        for (size_t n = 0; n < 4; n++)
            *digit++ = (char)(first + n > bytes.size ? '=' : base64[three >> (18 - 6 * n) & 63]);
    }
    sk_buffer_free(&bytes);
    return sk_buffer_text(&url);
}
