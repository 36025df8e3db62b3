/* All that a primitive needs. To add one, define NAME_primitive in NAME.c and list it in schedule/table.h.
 *
 * A primitive reads its arguments, states its side conditions with `refuse`, and replaces statements. The
 * replay then has the checker pass the result, so what the meaning decides (dependences, cover, bounds,
 * races) needs no test here: its refusal is named for the primitive and the rule, as "reorder.result". */
#ifndef PRIMITIVES_PRIMITIVE_H
#define PRIMITIVES_PRIMITIVE_H
#include "primitives/schedule/arguments.h"
#include "primitives/schedule/blocks.h"
#include "primitives/schedule/build.h"
#include "primitives/schedule/lanes.h"
#include "primitives/schedule/names.h"
#include "primitives/schedule/rewrite.h"
#include "primitives/schedule/spans.h"
#include "primitives/schedule/table.h"
#include "primitives/schedule/verify.h"
#include "spec/same.h"

#endif
