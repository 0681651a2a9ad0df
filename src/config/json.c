#include "config/json.h"

#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* cJSON keeps no positions and knows no comments, so this walks the brackets, and gives cJSON what lies
 * between them. */
typedef struct {
    const char *name;
    sk_error *error;
    char *text;
    const char *at, *end;
    int line;
    int values, most_values; /* held at once */
    sk_json_visitor visit;   /* if set, it gets the items of the outermost list, which are not kept */
    void *context;
} source;

static bool refuse(const source *s, const char *cause) {
    return sk_fail(s->error, SK_BAD_INPUT, "%s:%d: %s", s->name, s->line, cause);
}

static bool too_many(const source *s, int most, const char *what) {
    return sk_fail(s->error, SK_BAD_INPUT, "%s:%d: there are more than %d %s", s->name, s->line, most, what);
}

/* Quotes the line around the fault. */
static bool refuse_syntax(const source *s) {
    const char *start = s->at;
    while (start > s->text && start[-1] != '\n' && s->at - start < 40) start--;
    start += strspn(start, " \t");
    const bool comma = s->at > start + 1 && isdigit((unsigned char)s->at[-2]) && s->at[-1] == ',' &&
                       isdigit((unsigned char)*s->at);
    return sk_fail(s->error, SK_BAD_INPUT, "%s:%d: this is not valid JSON%s: %.*s", s->name, s->line,
                   comma ? " (decimals take a point, not a comma)" : "",
                   *s->at ? (int)SK_MIN(strcspn(start, "\r\n"), 80) : 80,
                   *s->at ? start : "it ends too soon");
}

static void move_to(source *s, const char *place) {
    for (; s->at < place; s->at++) s->line += *s->at == '\n';
}

/* JSON starts with an ASCII character or a byte-order mark, so its first two bytes name its encoding. */
static const char *encoding_of(const char *bytes, size_t size) {
    if (size < 2) return "UTF-8";
    return !bytes[0] || !memcmp(bytes, "\xfe\xff", 2)   ? "UTF-16BE"
           : !bytes[1] || !memcmp(bytes, "\xff\xfe", 2) ? "UTF-16LE"
                                                        : "UTF-8";
}

static bool decode(source *s, const char *bytes, size_t size) {
    const char *encoding = encoding_of(bytes, size);
    iconv_t converter = iconv_open("UTF-8", encoding);
    size_t room = 2 * size;
    char *in = (char *)bytes, *out = s->text = sk_alloc(room + 1, 1);
    const bool valid = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    s->at = s->text + (strncmp(s->text, "\xef\xbb\xbf", 3) ? 0 : 3);
    s->end = s->text + strlen(s->text);
    if (valid && s->end == out) return true;
    move_to(s, s->end);
    return sk_fail(s->error, SK_BAD_INPUT, "%s:%d: this is not %s text; save the file as UTF-8", s->name,
                   s->line, encoding);
}

/* Passes spaces, comments and Markdown's fences, and gives the character after them. */
static char peek(source *s) {
    for (;;) {
        const char *at = s->at, *close = strncmp(at, "/*", 2) ? NULL : strstr(at + 2, "*/");
        if (close)
            move_to(s, close + 2);
        else if (*at == '#' || !strncmp(at, "//", 2) || !strncmp(at, "```", 3))
            s->at += strcspn(at, "\n");
        else if (isspace((unsigned char)*at))
            move_to(s, at + 1);
        else
            return *at;
    }
}

static bool take(source *s, char mark) {
    const bool found = peek(s) == mark;
    s->at += found;
    return found;
}

/* Reads true and false in any case, and Python's NaN, Infinity and -Infinity. Those three become text, so a
 * setting that needs a number refuses them. */
static cJSON *read_word(source *s) {
    static const char *const words[] = {"false", "true", "NaN", "Infinity", "-Infinity"};
    for (int i = 0; i < SK_COUNT(words); i++) {
        if ((i < 2 ? strncasecmp : strncmp)(s->at, words[i], strlen(words[i])) != 0) continue;
        s->at += strlen(words[i]);
        return i < 2 ? cJSON_CreateBool(i) : cJSON_CreateString(words[i]);
    }
    return NULL;
}

static cJSON *read_scalar(source *s) {
    const char *start = s->at, *end = start;
    cJSON *item = strchr("\"n-0123456789", *start)
                      ? cJSON_ParseWithLengthOpts(start, (size_t)(s->end - start), &end, false)
                      : NULL;
    if (!item || memchr(start, '\n', (size_t)(end - start))) {
        if (*start == '"')
            refuse(s, "this is not valid JSON: a quotation is not closed, or has a \\ that is not doubled");
        else
            refuse_syntax(s);
        cJSON_Delete(item);
        return NULL;
    }
    if (cJSON_IsNumber(item)) {
        item->type = cJSON_Raw;
        item->valuestring = memcpy(sk_alloc((size_t)(end - start) + 1, 1), start, (size_t)(end - start));
    }
    s->at = end;
    return item;
}

static int by_key_then_line(const void *left, const void *right) {
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    int order = strcmp(a->string, b->string);
    return order ? order : SK_ORDER(sk_json_line(a), sk_json_line(b));
}

static void refuse_duplicates(source *s, const cJSON *object) {
    int count = 0;
    const cJSON **members = SK_NEW(const cJSON *, cJSON_GetArraySize(object));
    for (const cJSON *member = object->child; member; member = member->next) members[count++] = member;
    qsort(members, (size_t)count, sizeof(const cJSON *), by_key_then_line);
    for (int i = 1; i < count; i++)
        if (!strcmp(members[i - 1]->string, members[i]->string))
            sk_fail(s->error, SK_BAD_INPUT, "%s:%d: %s is given twice (also on line %d); keep one", s->name,
                    sk_json_line(members[i]), members[i]->string, sk_json_line(members[i - 1]));
    free(members);
}

static cJSON *read_value(source *s, int depth);

static bool read_member(source *s, cJSON *object, int depth) {
    if (peek(s) != '"') return refuse_syntax(s);
    cJSON *key = read_scalar(s);
    cJSON *value = key && (take(s, ':') || refuse_syntax(s)) ? read_value(s, depth) : NULL;
    if (value) cJSON_AddItemToObject(object, key->valuestring, value);
    cJSON_Delete(key);
    return value;
}

static bool read_item(source *s, cJSON *list, int depth) {
    cJSON *item = read_value(s, depth);
    if (!item || !s->visit || depth > 1) return item && cJSON_AddItemToArray(list, item);
    s->visit(item, s->context);
    s->values = 0;
    cJSON_Delete(item);
    return true;
}

/* What follows an opening bracket, through the closing one. A comma may come last. */
static bool read_children(source *s, cJSON *parent, int depth) {
    const bool object = cJSON_IsObject(parent);
    const char close = object ? '}' : ']';
    if (depth > SK_JSON_MOST_DEPTH)
        return sk_fail(s->error, SK_BAD_INPUT, "%s:%d: nested more than %d deep", s->name, s->line,
                       SK_JSON_MOST_DEPTH);
    for (int keys = 0; !take(s, close); keys += object) {
        if (keys == SK_JSON_MOST_KEYS) return too_many(s, keys, "keys in one object");
        if (!(object ? read_member : read_item)(s, parent, depth)) return false;
        if (!take(s, ',') && peek(s) != close) return refuse_syntax(s);
    }
    if (object) refuse_duplicates(s, parent);
    return true;
}

static cJSON *read_value(source *s, int depth) {
    cJSON *item = take(s, '{') ? cJSON_CreateObject() : take(s, '[') ? cJSON_CreateArray() : NULL;
    const bool nests = item;
    if (!nests && !(item = read_word(s)) && !(item = read_scalar(s))) return NULL;
    item->valueint = s->line;
    if ((++s->values <= s->most_values || too_many(s, s->most_values, "values in the file")) &&
        (!nests || read_children(s, item, depth + 1)))
        return item;
    cJSON_Delete(item);
    return NULL;
}

static cJSON *parse(source s, const char *bytes, size_t size) {
    const int errors_before = s.error->count;
    cJSON *root = NULL;
    s.line = 1;
    if (decode(&s, bytes, size) && (peek(&s) || refuse(&s, "the file is empty, but must hold JSON")))
        root = read_value(&s, 0);
    if (root && peek(&s)) refuse(&s, "there is text after the last brace");
    free(s.text);
    if (s.error->count == errors_before) return root;
    cJSON_Delete(root);
    return NULL;
}

cJSON *sk_json_parse(const char *text, size_t size, const char *name, sk_error *error) {
    const char *ending = strrchr(name, '.');
    if (ending && !strcasecmp(ending, ".lua")) {
        sk_fail(error, SK_BAD_INPUT,
                "%s is Lua, as MoonAI's configs have been since 23 March 2026. Skerry reads the JSON ones "
                "that it had up to "
                "commit 83e9a94; write the settings as JSON, starting from configs/classic.json",
                name);
        return NULL;
    }
    return parse((source){.name = name, .error = error, .most_values = SK_JSON_MOST_VALUES}, text, size);
}

static bool read_file(const char *path, size_t most, sk_buffer *text, sk_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return sk_fail(error, SK_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    char block[1 << 14];
    for (size_t got; text->size <= most && (got = fread(block, 1, sizeof block, file));)
        sk_buffer_put(text, block, got);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return sk_fail(error, SK_BAD_INPUT, "cannot read %s: %s", path, strerror(cause));
    return text->size <= most ||
           sk_fail(error, SK_BAD_INPUT, "%s is larger than %zu MiB, the most that a JSON file may be", path,
                   most >> 20);
}

bool sk_json_read_file(const char *path, sk_buffer *text, sk_error *error) {
    return read_file(path, SK_JSON_MOST_BYTES, text, error);
}

cJSON *sk_json_load(const char *path, sk_error *error) {
    sk_buffer text = {0};
    cJSON *root = NULL;
    if (sk_json_read_file(path, &text, error)) root = sk_json_parse(text.data, text.size, path, error);
    sk_buffer_free(&text);
    return root;
}

bool sk_json_visit(const char *path, sk_json_visitor visit, void *context, sk_error *error) {
    enum { MEMORY_PER_BYTE = 5, MEMORY_PER_VALUE = 400 }; /* with room for what the visitor makes of them */
    const double memory = sk_memory_at_hand(1);
    struct stat found;
    const size_t size = stat(path, &found) ? 0 : (size_t)found.st_size; /* 0 for a pipe */
    if ((double)size * MEMORY_PER_BYTE > memory)
        return sk_fail(error, SK_BAD_INPUT, "reading %s needs about %s of memory, but %s is at hand", path,
                       sk_word_bytes((double)size * MEMORY_PER_BYTE).text, sk_word_bytes(memory).text);
    const source s = {.name = path,
                      .error = error,
                      .most_values = (int)SK_MIN(SK_MAX(memory / MEMORY_PER_VALUE, SK_JSON_MOST_VALUES), 1e9),
                      .visit = visit,
                      .context = context};
    sk_buffer text = {0};
    cJSON *root = read_file(path, SK_MAX(size, SK_JSON_MOST_BYTES), &text, error)
                      ? parse(s, text.data, text.size)
                      : NULL;
    const bool read = root;
    if (root && !cJSON_IsArray(root)) visit(root, context);
    cJSON_Delete(root);
    sk_buffer_free(&text);
    return read;
}

cJSON *sk_json_as_stored(cJSON *item) {
    item->valueint = SK_STORED_LINE;
    for (cJSON *child = item->child; child; child = child->next) sk_json_as_stored(child);
    return item;
}

void sk_json_put(cJSON *object, const char *key, cJSON *value) {
    if (sk_json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

bool sk_json_same(const cJSON *a, const cJSON *b) {
    if (!a || !b) return false;
    double x, y;
    if (cJSON_IsRaw(a) && cJSON_IsRaw(b) && sk_parse_real(a->valuestring, &x) &&
        sk_parse_real(b->valuestring, &y))
        return x == y;
    if (a->type != b->type || cJSON_GetArraySize(a) != cJSON_GetArraySize(b)) return false;
    const cJSON *twin = b->child;
    for (const cJSON *child = a->child; child; child = child->next, twin = twin->next)
        if (!sk_json_same(child, cJSON_IsObject(a) ? sk_json_get(b, child->string) : twin)) return false;
    return !a->valuestring || !strcmp(a->valuestring, b->valuestring);
}

int sk_json_values(const cJSON *item) {
    int count = 1;
    for (const cJSON *child = item->child; child; child = child->next) count += sk_json_values(child);
    return count;
}

cJSON *sk_json_real(double value) {
    return cJSON_CreateRaw(sk_word_real(value).text);
}

cJSON *sk_json_whole(uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    return cJSON_CreateRaw(digits);
}

char *sk_json_print(const cJSON *item) {
    sk_buffer text = {0};
    char *tabbed = cJSON_Print(item); /* tabs within strings are escaped, so the rest are layout */
    for (const char *at = tabbed; *at; at++) {
        bool indents = *at == '\t' && at[-1] != ':';
        sk_buffer_put(&text, *at == '\t' ? "  " : at, indents ? 2 : 1);
    }
    cJSON_free(tabbed);
    sk_buffer_printf(&text, "\n");
    return text.data;
}
