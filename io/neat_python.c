#include "io/neat_python.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* neat-python multiplies a node's sum by a fixed slope. */
static const struct {
    const char *name;
    double slope;
} activations[] = {[SK_SIGMOID] = {"sigmoid", 5}, [SK_TANH] = {"tanh", 2.5}, [SK_RELU] = {"relu", 1}};

/* A hidden node or an output. */
typedef struct {
    int64_t id;
    double bias, response; /* both times its slope over ours */
    bool output, feeds;    /* whether it is an output, and whether a link leaves it */
    const cJSON *item;
} node;

typedef struct {
    const sk_genome_place *place;
    const sk_kind *kind;
    const sk_form *form;
    bool is_recurrent;
    int inputs, outputs;
    sk_buffer nodes, links; /* of node and sk_link */
} reading;

int sk_neat_python_activation(const char *name) {
    for (int function = 0; function < SK_COUNT(activations); function++)
        if (!strcasecmp(name, activations[function].name)) return function;
    return SK_NONE;
}

bool sk_neat_python_wrote(const cJSON *object) {
    const cJSON *nodes = sk_json_get(object, "nodes");
    for (const cJSON *item = sk_json_first(nodes); item; item = sk_json_next(nodes, item)) {
        double id;
        if (sk_parse_real(sk_genome_text(item, "id"), &id) && id < 0) return true;
    }
    return false;
}

static bool read_id(const reading *r, const cJSON *item, const char *key, int64_t *id) {
    double value = 0;
    const bool whole =
        sk_parse_real(sk_genome_text(item, key), &value) && value == floor(value) && fabs(value) < 0x1p52;
    *id = whole ? (int64_t)value : 0;
    return whole || sk_genome_refuse(r->place, item, "\"%s\" must be a node's id, a whole number", key);
}

static bool read_real(const reading *r, const cJSON *item, const char *key, double *value) {
    return sk_parse_real(sk_genome_text(item, key), value) ||
           sk_genome_refuse(r->place, item, "\"%s\" must be a number", key);
}

/* A function is {"name": ...}, or its name alone. "" if there is none. */
static const char *function_of(const cJSON *item, const char *key) {
    const cJSON *function = sk_json_get(item, key);
    return cJSON_IsObject(function) ? sk_genome_text(function, "name") : sk_genome_text(item, key);
}

/* The factor on a node's sum with which our activation gives what neat-python's gave. */
static bool read_slope(const reading *r, const cJSON *item, double *factor) {
    const char *activation = function_of(item, "activation"), *aggregation = function_of(item, "aggregation");
    *factor = 1;
    if (*aggregation && strcasecmp(aggregation, "sum") != 0)
        return sk_genome_refuse(r->place, item, "a node's aggregation is %s, but must be sum", aggregation);
    if (!r->kind || !*activation) return true;
    const int ours = r->kind->life.activation_function;
    *factor = activations[ours].slope / (ours == SK_SIGMOID ? r->kind->life.sigmoid_slope : 1);
    return !strcasecmp(activation, activations[ours].name) ||
           sk_genome_refuse(r->place, item,
                            "a node's activation is %s, but the kind's activation_function is %s; all must "
                            "have that, and it can be sigmoid, tanh or relu",
                            activation, activations[ours].name);
}

static node *find(const reading *r, int64_t id) {
    node *nodes = (node *)r->nodes.data;
    for (size_t i = 0; i < r->nodes.size / sizeof *nodes; i++)
        if (nodes[i].id == id) return &nodes[i];
    return NULL;
}

static bool read_node(reading *r, const cJSON *item) {
    node n = {.response = 1, .output = !strcasecmp(sk_genome_text(item, "type"), "output"), .item = item};
    double factor;
    if (!read_id(r, item, "id", &n.id)) return false;
    r->inputs += n.id < 0;
    if (n.id < 0) return true;
    if (find(r, n.id))
        return sk_genome_refuse(r->place, item, "node %s is listed twice", sk_genome_text(item, "id"));
    if (r->nodes.size / sizeof n == SK_MOST_HIDDEN + SK_MOST_OUTPUTS)
        return sk_genome_refuse(r->place, item, "it has more than %d hidden nodes", SK_MOST_HIDDEN);
    if ((sk_json_get(item, "bias") && !read_real(r, item, "bias", &n.bias)) ||
        (sk_json_get(item, "response") && !read_real(r, item, "response", &n.response)) ||
        !read_slope(r, item, &factor))
        return false;
    n.bias *= factor;
    n.response *= factor;
    r->outputs += n.output;
    SK_PUT(&r->nodes, n);
    return true;
}

/* A recurrent network lists no node that has no link into it, and such a node stays 0. */
static void add_silent_outputs(reading *r, const cJSON *topology) {
    uint64_t outputs;
    if (!sk_parse_whole(sk_genome_text(topology, "num_outputs"), &outputs) || outputs > SK_MOST_OUTPUTS)
        return;
    const bool is_sigmoid = !r->kind || r->kind->life.activation_function == SK_SIGMOID;
    for (int64_t id = 0; id < (int64_t)outputs; id++) {
        const node silent = {
            .id = id, .bias = is_sigmoid ? -SK_MOST_WEIGHT : 0, .output = true, .item = topology};
        if (find(r, id)) continue;
        SK_PUT(&r->nodes, silent);
        r->outputs++;
    }
}

static sk_node hidden_id(const reading *r, const node *n) {
    return (sk_node)(r->inputs + 1 + r->outputs + n->id);
}

static sk_node source_id(const reading *r, const node *n) {
    return n->output && r->is_recurrent ? (sk_node)(r->inputs + 1 + n->id) : hidden_id(r, n);
}

/* No link may leave an output of a feed-forward brain here, so an output that feeds others gets a hidden copy
 * that does. */
static bool add_link(reading *r, const cJSON *item, sk_node from, const node *to, double weight,
                     bool enabled) {
    if (!(fabs(weight) <= SK_MOST_WEIGHT))
        return sk_genome_refuse(
            r->place, item,
            "with its node's response and slope a weight comes to %g, but must be between "
            "-%g and %g",
            weight, SK_MOST_WEIGHT, SK_MOST_WEIGHT);
    sk_link link = {.to = hidden_id(r, to), .from = from, .weight = (float)weight, .enabled = enabled};
    if (!to->output || to->feeds) SK_PUT(&r->links, link);
    link.to = (sk_node)(r->inputs + 1 + to->id);
    if (to->output) SK_PUT(&r->links, link);
    return true;
}

/* Gives a connection's ends. *source is NULL for an input, and for a node that stays 0. */
static bool read_ends(const reading *r, const cJSON *item, int64_t *from, node **source, node **target) {
    int64_t to;
    if (!read_id(r, item, sk_json_get(item, "in") ? "in" : "from", from) ||
        !read_id(r, item, sk_json_get(item, "out") ? "out" : "to", &to))
        return false;
    *source = find(r, *from);
    *target = find(r, to);
    if (*target && (*source || (*from < 0 ? *from >= -r->inputs : r->is_recurrent))) return true;
    sk_genome_refuse(r->place, item, "a connection from %g to %g names a node that cannot be there",
                     (double)*from, (double)to);
    return false;
}

static bool read_links(reading *r, const cJSON *list) {
    int64_t from;
    node *source, *target;
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        if (!read_ends(r, item, &from, &source, &target)) return false;
        if (source) source->feeds = !r->is_recurrent;
    }
    for (const cJSON *item = sk_json_first(list); item; item = sk_json_next(list, item)) {
        double weight;
        bool enabled;
        if (!read_ends(r, item, &from, &source, &target) || !read_real(r, item, "weight", &weight) ||
            !sk_genome_read_enabled(r->place, item, &enabled))
            return false;
        if ((source || from < 0) && !add_link(r, item, source ? source_id(r, source) : (sk_node)(-from - 1),
                                              target, weight * target->response, enabled))
            return false;
    }
    const node *nodes = (const node *)r->nodes.data;
    for (size_t i = 0; i < r->nodes.size / sizeof *nodes; i++) {
        if (nodes[i].output && nodes[i].id >= r->outputs)
            return sk_genome_refuse(r->place, nodes[i].item, "its outputs must be the nodes 0 to %d",
                                    r->outputs - 1);
        if (!add_link(r, nodes[i].item, (sk_node)r->inputs, &nodes[i], nodes[i].bias, true)) return false;
    }
    return true;
}

static bool read_network(reading *r, const cJSON *object) {
    const cJSON *nodes = sk_json_get(object, "nodes"), *connections = sk_json_get(object, "connections");
    const char *type = sk_genome_text(object, "network_type");
    r->is_recurrent = !strcasecmp(type, "recurrent");
    if (*type && !r->is_recurrent && strcasecmp(type, "feedforward") != 0)
        return sk_genome_refuse(r->place, object,
                                "its network_type is %s, but must be feedforward or recurrent", type);
    if (r->is_recurrent && r->kind && !r->kind->neat.recurrent)
        return sk_genome_refuse(r->place, object,
                                "its network_type is recurrent, so the kind must be recurrent too");
    if (!connections) return sk_genome_refuse(r->place, object, "it must have the list \"connections\"");
    for (const cJSON *item = sk_json_first(nodes); item; item = sk_json_next(nodes, item))
        if (!read_node(r, item)) return false;
    if (r->is_recurrent) add_silent_outputs(r, sk_json_get(object, "topology"));
    const sk_form *form = r->form;
    if (form && (r->inputs != form->inputs || r->outputs != form->outputs))
        return sk_genome_refuse(r->place, nodes,
                                "it has %d inputs and %d outputs, but this kind needs %d and %d", r->inputs,
                                r->outputs, form->inputs, form->outputs);
    return read_links(r, connections);
}

sk_genome *sk_neat_python_read(const cJSON *object, const sk_kind *kind, const sk_form *form,
                               const sk_genome_place *place) {
    reading r = {.place = place, .kind = kind, .form = form};
    const char *fault = NULL;
    sk_genome *genome =
        read_network(&r, object)
            ? sk_genome_from_links(r.inputs, r.outputs, (const sk_link *)sk_buffer_text(&r.links),
                                   (int)(r.links.size / sizeof(sk_link)), r.is_recurrent, &fault)
            : NULL;
    if (fault) sk_genome_refuse(place, object, "%s", fault);
    sk_buffer_free(&r.nodes);
    sk_buffer_free(&r.links);
    return genome;
}
