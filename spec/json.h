/* jansson's values in pools. */
#ifndef SPEC_JSON_H
#define SPEC_JSON_H
#include "spec/memory.h"

#include <jansson.h>

/* Hands the reference to the pool. `value` may be NULL. */
json_t *json_own(Pool *pool, json_t *value);

#endif
