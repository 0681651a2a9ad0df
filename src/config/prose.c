#include "config/prose.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool is_within_paragraph(sk_buffer *text) {
    return text->size && sk_buffer_text(text)[text->size - 1] != '\n';
}

/* Lengths are too many, and too often a trait's name, for each sentence to choose between the two forms. */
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

sk_phrase sk_inherited_or(const sk_scenario *world, const sk_kind *kind, int sets, double value) {
    const sk_form *form = &kind->neat.form;
    sk_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%g", value);
    for (const sk_trait *trait = form->traits; trait < form->traits + form->trait_count; trait++) {
        if (trait->sets != sets) continue;
        phrase = sk_named(trait->name);
        const size_t used = strlen(phrase.text);
        if (trait->is_rate && world->time_step != 1)
            snprintf(phrase.text + used, sizeof phrase.text - used, " × %g", world->time_step);
    }
    return phrase;
}
