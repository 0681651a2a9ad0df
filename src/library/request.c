#include "library/request.h"

#include "config/dotted.h"
#include "config/stored.h"
#include "core/memory.h"

#include <sys/stat.h>

void sk_words_add(sk_words *list, const char *word) {
    list->words = sk_resize(list->words, (size_t)list->count + 1, sizeof(const char *));
    list->words[list->count++] = word;
}

/* A folder may well have a config's name: that of its output. */
static bool read_shipped(const char *name, sk_buffer *text) {
    struct stat found;
    if (!stat(name, &found) && !S_ISDIR(found.st_mode)) return false;
    const size_t length = strlen(name);
    for (const sk_embedded *file = sk_shipped_configs; file->name; file++) {
        if (strncmp(file->name, name, length) != 0 || strcmp(file->name + length, ".json") != 0) continue;
        sk_buffer_put(text, file->bytes, file->size);
        return true;
    }
    return false;
}

cJSON *sk_request_load(const sk_ranks *ranks, const char *path, sk_error *error) {
    sk_buffer text = {0};
    cJSON *tree = NULL;
    if (!ranks->rank && !read_shipped(path, &text)) sk_json_read_file(path, &text, error);
    if (sk_ranks_agree(ranks, error)) {
        sk_ranks_share_buffer(ranks, &text);
        tree = sk_json_parse(sk_buffer_text(&text), text.size, path, error);
    }
    sk_buffer_free(&text);
    return tree;
}

char **sk_changes_list(const sk_changes *changes) {
    const char *const keys[] = {"seed", "max_generations", "islands", "checkpoint_interval"};
    const char *const values[] = {changes->seed, changes->generations, changes->islands, changes->checkpoint};
    char **list = SK_NEW(char *, changes->sets.count + SK_COUNT(keys) + 1), **next = list;
    for (int i = 0; i < changes->sets.count; i++) *next++ = sk_copy_text(changes->sets.words[i]);
    for (int i = 0; i < SK_COUNT(keys); i++)
        if (values[i]) *next++ = sk_format("%s=%s", keys[i], values[i]);
    return list;
}

void sk_changes_free_list(char **list) {
    for (char **setting = list; *setting; setting++) free(*setting);
    free(list);
}

sk_config *sk_request_config(const cJSON *tree, const char *file, const sk_changes *changes, int islands,
                             uint64_t seed, sk_error *error) {
    cJSON *changed = sk_stored_reopen(tree);
    const int errors_before = error->count;
    char **settings = sk_changes_list(changes);
    for (char **setting = settings; *setting && cJSON_IsObject(changed); setting++)
        sk_dotted_assign(changed, *setting, error);
    sk_changes_free_list(settings);
    sk_config *config = sk_config_read(changed, file, islands, seed, error);
    cJSON_Delete(changed);
    if (error->count == errors_before) return config;
    sk_config_free(config);
    return NULL;
}
