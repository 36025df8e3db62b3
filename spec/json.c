#include "spec/json.h"

static void release(void *value)
{
    json_decref(value);
}

json_t *json_own(Pool *pool, json_t *value)
{
    pool_defer(pool, release, value);
    return value;
}
