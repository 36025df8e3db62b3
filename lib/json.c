#include "lib/json.h"

#include <stdlib.h>
#include <string.h>

json_t *json_new_object(Pool *pool)
{
    json_t *object = json_own(pool, json_object());
    if (!object)
        memory_exhausted();
    return object;
}

json_t *json_put(json_t *parent, const char *key, json_t *value)
{
    if (key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value))
        memory_exhausted();
    return value;
}

void json_put_text(json_t *parent, const char *key, const char *text)
{
    if (!text)
        return;
    json_t *string = json_string(text);
    if (!string) {
        char *ascii = strdup(text);
        for (char *at = ascii; at && *at; at++)
            if ((unsigned char)*at >= 0x80)
                *at = '?';
        string = json_string(ascii);
        free(ascii);
    }
    json_put(parent, key, string);
}

void json_put_texts(json_t *parent, const char *key, const char *const *texts, int count)
{
    json_t *array = count ? json_put(parent, key, json_array()) : NULL;
    for (int i = 0; i < count; i++)
        json_put_text(array, NULL, texts[i]);
}

void json_put_integers(json_t *parent, const char *key, const int64_t *values, int count)
{
    json_t *array = json_put(parent, key, json_array());
    for (int i = 0; i < count; i++)
        json_put(array, NULL, json_integer(values[i]));
}

const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

long long json_integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool json_true_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

const char *json_print(Pool *pool, const json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    if (!text)
        memory_exhausted();
    pool_defer(pool, free, text);
    return text;
}
