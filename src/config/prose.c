#include "config/prose.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool is_within_paragraph(sk_buffer *text) {
    return text->size && sk_buffer_text(text)[text->size - 1] != '\n';
}

/* Turns "1 pixels" into "1 pixel" from `from` on, so that no sentence about a length has to choose. */
static void make_one_pixel_singular(sk_buffer *text, size_t from) {
    for (char *found; (found = strstr(sk_buffer_text(text) + from, " 1 pixels")); text->size--) {
        char *plural = found + strlen(" 1 pixel");
        memmove(plural, plural + 1, strlen(plural));
    }
}

void sk_prose(sk_buffer *text, const char *format, ...) {
    const size_t from = text->size;
    va_list values;
    if (is_within_paragraph(text)) sk_buffer_put(text, " ", 1);
    va_start(values, format);
    sk_buffer_vprintf(text, format, values);
    va_end(values);
    make_one_pixel_singular(text, from);
}

void sk_end_paragraph(sk_buffer *text) {
    if (is_within_paragraph(text)) sk_buffer_printf(text, "\n\n");
}

void sk_markdown_text(sk_buffer *text, const char *words) {
    for (const char *c = words; *c; c++) {
        if (strchr("\\`*_[]<>|&#~$", *c)) sk_buffer_put(text, "\\", 1);
        sk_buffer_put(text, iscntrl((unsigned char)*c) ? " " : c, 1);
    }
}

const char *sk_list_joint(int index, int count) {
    return index == 0 ? "" : index == count - 1 ? " and " : ", ";
}

sk_phrase sk_named_target(const char *kind, bool corpses) {
    sk_buffer escaped = {0};
    sk_phrase phrase;
    sk_markdown_text(&escaped, kind);
    snprintf(phrase.text, sizeof phrase.text, "%s*%s*", corpses ? "dead " : "", sk_buffer_text(&escaped));
    sk_buffer_free(&escaped);
    return phrase;
}

sk_phrase sk_named(const char *name) {
    return sk_named_target(name, false);
}

sk_phrase sk_counted(double count, const char *noun) {
    sk_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.10g %s%s", count, noun, count == 1 ? "" : "s");
    return phrase;
}

static void add_curve(const sk_trait *trait, const sk_curve *curve, sk_buffer *text) {
    if (sk_curve_is_plain(curve, trait->least, trait->most)) {
        sk_buffer_printf(text, "%s", sk_named(trait->name).text);
        if (curve->scale != 1) sk_buffer_printf(text, " × %g", curve->scale);
        return;
    }
    for (int i = 0; i < curve->count; i++)
        sk_buffer_printf(text, "%s%g", i ? " to " : "(", curve->values[i] * curve->scale);
    sk_buffer_printf(text, ", linearly over the range of %s)", sk_named(trait->name).text);
}

sk_phrase sk_figure(const sk_kind *kind, const void *field, double value, const char *noun) {
    const sk_trait_effect *effect = sk_kind_effect(kind, field);
    if (!effect && noun) return sk_counted(value, noun);
    sk_buffer text = {0};
    sk_phrase phrase;
    if (effect)
        add_curve(&kind->neat.form.traits[effect->curve.trait], &effect->curve, &text);
    else
        sk_buffer_printf(&text, "%g", value);
    if (noun) sk_buffer_printf(&text, " %ss", noun);
    snprintf(phrase.text, sizeof phrase.text, "%s", sk_buffer_text(&text));
    sk_buffer_free(&text);
    return phrase;
}
