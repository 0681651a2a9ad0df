/* What parts, optimisers and tasks write their sentences for `skerry describe methods` with. The text is
 * Markdown. A sentence is whole, is in the present tense, and gives figures where a manual would give keys.
 */
#ifndef SK_CONFIG_PROSE_H
#define SK_CONFIG_PROSE_H

#include "config/config.h"

/* A few words, returned by value. */
typedef struct {
    char text[320];
} sk_phrase;

/* Adds words to the paragraph that `text` ends with, after a space. sk_buffer_printf adds them with none. */
void sk_prose(sk_buffer *text, const char *format, ...) SK_PRINTF(2, 3);
/* Ends the paragraph, unless it is empty. */
void sk_end_paragraph(sk_buffer *text);
/* Appends a user's words, so that Markdown shows them as they are. */
void sk_markdown_text(sk_buffer *text, const char *words);

/* What goes before item `index` in a list of `count` items: nothing, a comma or "and". */
const char *sk_list_joint(int index, int count);
/* A name from the config, in italics. */
sk_phrase sk_named(const char *name);
/* What a sense or a meal is aimed at: "*prey*" or "dead *prey*". */
sk_phrase sk_named_target(const char *kind, bool corpses);
/* "1 tick" or "20 ticks". */
sk_phrase sk_counted(double count, const char *noun);
/* The value of one of a kind's fields that a trait can set: the number, or else how it follows the trait.
 * With a noun it is counted, and `noun` may be NULL. */
sk_phrase sk_figure(const sk_kind *kind, const void *field, double value, const char *noun);
#define SK_FIGURE(kind, field) sk_figure(kind, &(field), field, NULL)
#define SK_COUNTED(kind, field, noun) sk_figure(kind, &(field), field, noun)

#endif
