/* The tables of parts, made from their list. */
#define SK_PLANNING
#include "world/all_pairs.h"
#include "world/parts/rules.h"

/* OF(role, wanted)(...) keeps its arguments where the two are the same. */
#define KEEP(...) __VA_ARGS__
#define DROP(...)
#define OF(role, wanted) PAIR(role, wanted)
#define PAIR(role, wanted) role##_##wanted
#define SENSE_SENSE KEEP
#define MOTION_MOTION KEEP
#define BODY_BODY KEEP
#define SENSE_MOTION DROP
#define SENSE_BODY DROP
#define MOTION_SENSE DROP
#define MOTION_BODY DROP
#define BODY_SENSE DROP
#define BODY_MOTION DROP
#define RULE_SENSE DROP /* a part that no config names, and that another part plans */
#define RULE_MOTION DROP
#define RULE_BODY DROP

#define SK_PART(role, name) &name##_part,
const sk_part *const sk_numbered_parts[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART

#define SK_PART(role, name) OF(role, SENSE)(&name##_part, )
static const sk_part *const senses[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART

#define SK_PART(role, name) OF(role, MOTION)(&name##_part, )
static const sk_part *const motions[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART

#define SK_PART(role, name) OF(role, BODY)(&name##_part, )
static const sk_part *const body_parts[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART

const sk_part *const *const sk_parts[SK_ROLES] = {senses, motions, body_parts};

#define SK_PART(role, name) OF(role, SENSE)(#name, )
const char *const sk_sense_names[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART

#define SK_PART(role, name) OF(role, MOTION)(#name, )
const char *const sk_motion_names[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART

#define SK_PART(role, name) OF(role, BODY)(#name, )
const char *const sk_body_part_names[] = {
#include "world/parts/list.h"
    NULL};
#undef SK_PART
