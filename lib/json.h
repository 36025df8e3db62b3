/* Building JSON with jansson, where running out of memory goes to the guard. */
#ifndef LIB_JSON_H
#define LIB_JSON_H
#include "spec/json.h"

#include <stdint.h>

json_t *json_new_object(Pool *pool);

/* Gives `value` to an object, or to the end of an array if `key` is NULL, and returns it. */
json_t *json_put(json_t *parent, const char *key, json_t *value);

/* Nothing if `text` is NULL. If it is not UTF-8, each byte past ASCII becomes '?'. */
void json_put_text(json_t *parent, const char *key, const char *text);

/* Nothing if there are none. */
void json_put_texts(json_t *parent, const char *key, const char *const *texts, int count);
void json_put_integers(json_t *parent, const char *key, const int64_t *values, int count);

/* NULL, or 0, if the key is missing. */
const char *json_text_at(const json_t *object, const char *key);
long long json_integer_at(const json_t *object, const char *key);
bool json_true_at(const json_t *object, const char *key);

/* One line, in ASCII. */
const char *json_print(Pool *pool, const json_t *value);

#endif
