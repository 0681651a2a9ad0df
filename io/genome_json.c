#include "io/genome_json.h"

#include "config/config.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <strings.h>

static const char *const type_names[SK_NODE_TYPES] = {"input", "hidden", "output", "bias"};

static cJSON *add_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

void sk_genome_to_json(const sk_genome *genome, bool numbered, cJSON *object) {
    const int fixed = sk_genome_fixed_nodes(genome);
    cJSON *nodes = cJSON_AddArrayToObject(object, "nodes"),
          *links = cJSON_AddArrayToObject(object, "connections");
    for (int i = 0; i < sk_genome_nodes(genome); i++) {
        const int type = i < genome->inputs    ? SK_NODE_INPUT
                         : i == genome->inputs ? SK_NODE_BIAS
                         : i < fixed           ? SK_NODE_OUTPUT
                                               : SK_NODE_HIDDEN;
        cJSON *node = add_object(nodes);
        cJSON_AddItemToObject(node, "id", sk_json_whole(sk_genome_id(genome, i)));
        cJSON_AddItemToObject(node, "type",
                              numbered ? sk_json_real(type) : cJSON_CreateString(type_names[type]));
    }
    for (int i = 0; i < genome->link_count; i++) {
        const sk_link link = sk_genome_link(genome, i);
        cJSON *item = add_object(links);
        cJSON_AddItemToObject(item, "in", sk_json_whole(link.from));
        cJSON_AddItemToObject(item, "out", sk_json_whole(link.to));
        cJSON_AddItemToObject(item, "weight", sk_json_real(link.weight));
        cJSON_AddBoolToObject(item, "enabled", link.enabled != 0);
    }
    const sk_heritage *heritage = &genome->heritage;
    if (heritage->depth) cJSON_AddItemToObject(object, "depth", sk_json_real(heritage->depth));
    cJSON *traits = heritage->trait_count ? cJSON_AddArrayToObject(object, "traits") : NULL;
    for (int t = 0; t < heritage->trait_count; t++)
        cJSON_AddItemToArray(traits, sk_json_real(heritage->traits[t]));
}

typedef struct {
    uint64_t id; /* in the file */
    int type;
    sk_node ours;
} node;

typedef struct {
    uint64_t in, out, innovation;
    const cJSON *item;
} connection;

typedef struct {
    sk_genome_place place;
    node *nodes;
    connection *connections;
    int node_count, connection_count;
} reading;

bool sk_genome_refuse(const sk_genome_place *place, const cJSON *item, const char *format, ...) {
    sk_buffer cause = {0};
    va_list values;
    va_start(values, format);
    sk_buffer_vprintf(&cause, format, values);
    va_end(values);
    sk_fail(place->error, SK_BAD_INPUT, "%s:%d: genome %d: %s", place->file, sk_json_line(item),
            place->number, cause.data);
    sk_buffer_free(&cause);
    return false;
}

const char *sk_genome_text(const cJSON *object, const char *key) {
    const cJSON *item = sk_json_get(object, key);
    return item && item->valuestring ? item->valuestring : "";
}

bool sk_genome_read_enabled(const sk_genome_place *place, const cJSON *link, bool *enabled) {
    const cJSON *item = sk_json_get(link, "enabled");
    *enabled = !cJSON_IsFalse(item);
    return !item || cJSON_IsBool(item) || sk_genome_refuse(place, link, "\"enabled\" must be true or false");
}

static bool read_id(const reading *r, const cJSON *object, const char *key, uint64_t *id) {
    return (sk_parse_whole(sk_genome_text(object, key), id) && *id <= SK_EXACT_MASK) ||
           sk_genome_refuse(&r->place, object, "\"%s\" must be a node's id, a whole number below 2^53", key);
}

static bool read_type(const reading *r, const cJSON *object, int *type) {
    const char *name = sk_genome_text(object, "type");
    uint64_t number = SK_NODE_TYPES;
    if (!sk_parse_whole(name, &number)) number = SK_NODE_TYPES;
    for (*type = 0; *type < SK_NODE_TYPES; ++*type)
        if (!strcasecmp(name, type_names[*type]) || number == (uint64_t)*type) return true;
    return sk_genome_refuse(&r->place, object,
                            "a node's \"type\" must be input, hidden, output or bias, or 0 to 3 for those");
}

static const node *find(const reading *r, uint64_t id, bool hidden) {
    for (const node *n = r->nodes; n < r->nodes + r->node_count; n++)
        if (n->id == id && (n->type == SK_NODE_HIDDEN) == hidden) return n;
    return NULL;
}

/* Counts the inputs and outputs, which must be as many as *inputs and *outputs unless those are SK_NONE. */
static bool read_nodes(reading *r, const cJSON *list, int *inputs, int *outputs) {
    int counts[SK_NODE_TYPES] = {0};
    for (const cJSON *item = list->child; item; item = item->next, r->node_count++) {
        node *n = &r->nodes[r->node_count];
        if (r->node_count == SK_MOST_INPUTS + 1 + SK_MOST_OUTPUTS + SK_MOST_HIDDEN)
            return sk_genome_refuse(&r->place, list, "it has more than %d nodes", r->node_count);
        if (!read_id(r, item, "id", &n->id) || !read_type(r, item, &n->type)) return false;
        if (find(r, n->id, n->type == SK_NODE_HIDDEN))
            return sk_genome_refuse(&r->place, item, "node %s is listed twice", sk_genome_text(item, "id"));
        n->ours = (sk_node)counts[n->type]++;
    }
    if (*inputs == SK_NONE) *inputs = counts[SK_NODE_INPUT], *outputs = counts[SK_NODE_OUTPUT];
    return (counts[SK_NODE_INPUT] == *inputs && counts[SK_NODE_BIAS] == 1 &&
            counts[SK_NODE_OUTPUT] == *outputs) ||
           sk_genome_refuse(
               &r->place, list, "it has %d inputs, %d bias and %d outputs, but this kind needs %d, 1 and %d",
               counts[SK_NODE_INPUT], counts[SK_NODE_BIAS], counts[SK_NODE_OUTPUT], *inputs, *outputs);
}

/* Hidden nodes keep their ids, which fix the order of a network's sums, unless an input, the bias or an
 * output has that id here. */
static void number_nodes(reading *r, int inputs, int outputs) {
    const int firsts[SK_NODE_TYPES] = {[SK_NODE_BIAS] = inputs, [SK_NODE_OUTPUT] = inputs + 1};
    const int fixed = inputs + 1 + outputs;
    for (node *n = r->nodes; n < r->nodes + r->node_count; n++)
        n->ours = n->type != SK_NODE_HIDDEN ? n->ours + (sk_node)firsts[n->type]
                  : n->id < (sk_node)fixed  ? SK_EXACT_MASK - n->id
                                            : n->id;
}

static bool read_connections(reading *r, const cJSON *list) {
    for (const cJSON *item = sk_json_first(list); item;
         item = sk_json_next(list, item), r->connection_count++) {
        connection *c = &r->connections[r->connection_count];
        c->item = item;
        if (!read_id(r, item, "in", &c->in) || !read_id(r, item, "out", &c->out)) return false;
        if (!sk_parse_whole(sk_genome_text(item, "innovation"), &c->innovation))
            c->innovation = (uint64_t)r->connection_count;
    }
    return true;
}

/* MoonAI can give a hidden node the id of an input or an output. Its innovation numbers tell them apart,
 * since a split makes the link into a hidden node and then the link out of it. */
static bool means_hidden(const reading *r, const connection *c, bool source, const node *twin) {
    const bool is_output = twin->type == SK_NODE_OUTPUT;
    if (source == is_output) return true; /* no link leaves an output, or enters an input */
    uint64_t first = UINT64_MAX, next_in = UINT64_MAX;
    for (const connection *other = r->connections; other < r->connections + r->connection_count; other++) {
        if ((is_output ? other->in : other->out) == twin->id) first = SK_MIN(first, other->innovation);
        if (other->out == twin->id && other->innovation > c->innovation)
            next_in = SK_MIN(next_in, other->innovation);
    }
    return is_output ? c->innovation < first && first <= next_in : c->innovation > first;
}

static bool resolve(const reading *r, const connection *c, bool source, sk_node *ours) {
    const uint64_t id = source ? c->in : c->out;
    const node *fixed = find(r, id, false), *hidden = find(r, id, true);
    if (!fixed && !hidden)
        return sk_genome_refuse(&r->place, c->item,
                                "a connection names node %s, which is not among its nodes",
                                sk_genome_text(c->item, source ? "in" : "out"));
    *ours = (!fixed || (hidden && means_hidden(r, c, source, fixed)) ? hidden : fixed)->ours;
    return true;
}

static bool read_link(const reading *r, const connection *c, sk_link *link) {
    bool enabled;
    double weight;
    if (!sk_parse_real(sk_genome_text(c->item, "weight"), &weight) || fabs(weight) > SK_MOST_WEIGHT)
        return sk_genome_refuse(&r->place, c->item, "\"weight\" must be a number between -%g and %g",
                                SK_MOST_WEIGHT, SK_MOST_WEIGHT);
    if (!sk_genome_read_enabled(&r->place, c->item, &enabled)) return false;
    *link = (sk_link){.weight = (float)weight, .enabled = enabled};
    return resolve(r, c, true, &link->from) && resolve(r, c, false, &link->to);
}

static bool read_heritage(const reading *r, const cJSON *object, sk_heritage *heritage) {
    const cJSON *list = sk_json_get(object, "traits");
    uint64_t number = 0;
    if (sk_json_get(object, "depth") &&
        (!sk_parse_whole(sk_genome_text(object, "depth"), &number) || number > INT32_MAX))
        return sk_genome_refuse(&r->place, object, "\"depth\" must be a whole number below 2^31");
    heritage->depth = (int)number;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        if (heritage->trait_count == SK_MOST_TRAITS || !item->valuestring ||
            !sk_parse_whole(item->valuestring, &number) || number > UINT8_MAX)
            return sk_genome_refuse(
                &r->place, item, "\"traits\" must list up to %d levels, each from 0 to 255", SK_MOST_TRAITS);
        heritage->traits[heritage->trait_count++] = (uint8_t)number;
    }
    return true;
}

sk_genome *sk_genome_from_json(const cJSON *object, int inputs, int outputs, bool may_loop, const char *file,
                               int number, sk_error *error) {
    const cJSON *nodes = sk_json_get(object, "nodes"), *connections = sk_json_get(object, "connections");
    const int count = cJSON_IsObject(connections) ? 1 : cJSON_GetArraySize(connections);
    reading r = {
        {file, number, error}, SK_NEW(node, cJSON_GetArraySize(nodes)), SK_NEW(connection, count), 0, 0};
    sk_link *links = SK_NEW(sk_link, count);
    bool ok = (cJSON_IsArray(nodes) && (cJSON_IsArray(connections) || cJSON_IsObject(connections))) ||
              sk_genome_refuse(&r.place, object, "it must have the lists \"nodes\" and \"connections\"");
    ok = ok && read_nodes(&r, nodes, &inputs, &outputs) && read_connections(&r, connections);
    if (ok) number_nodes(&r, inputs, outputs);
    for (int i = 0; i < count && ok; i++) ok = read_link(&r, &r.connections[i], &links[i]);
    sk_heritage heritage = {0};
    ok = ok && read_heritage(&r, object, &heritage);
    const char *fault = NULL;
    sk_genome *genome = ok ? sk_genome_from_links(inputs, outputs, links, count, may_loop, &fault) : NULL;
    if (genome) genome->heritage = heritage;
    if (fault) sk_genome_refuse(&r.place, object, "%s", fault);
    free(links);
    free(r.nodes);
    free(r.connections);
    return genome;
}
