/* Text and names. */
#include <string.h>

#include "spec/script/printing.h"

enum { NEVER_USED, OUT_OF_SCOPE, IN_SCOPE };

void print_text(Printer *p, const char *text)
{
    writer_add(&p->out, text, strlen(text));
}

void print_line_start(Printer *p, const char *text)
{
    print_text(p, "\n");
    for (int i = 0; i < p->indent; i++)
        writer_add(&p->out, "    ", 4);
    print_text(p, text);
}

void print_string(Printer *p, const char *text)
{
    print_text(p, "\"");
    writer_add_escaped(&p->out, text, "\"\\\n", "");
    print_text(p, "\"");
}

static bool is_reserved(const char *name)
{
    static const char words[] =
        " T I R Module TypeVar range False None True and as assert async await break class continue def del"
        " elif else except finally for from global if import in is lambda nonlocal not or pass raise return"
        " try while with yield ";
    size_t length = strlen(name);
    for (const char *found = words; (found = strstr(found + 1, name));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static const char *identifier_like(Pool *pool, const char *text)
{
    char *name = !*text || (*text >= '0' && *text <= '9') ? pool_format(pool, "v%s", text)
                                                          : pool_text(pool, text, strlen(text));
    for (char *c = name; *c; c++)
        if (!is_name_character(*c))
            *c = '_';
    return name;
}

static int *use_of(Printer *p, const char *name)
{
    return lookup_name(p->pool, &p->use_of, name, strlen(name));
}

static const char *name_take(Printer *p, const char *wanted, int most_use)
{
    const char *stem = identifier_like(p->pool, wanted);
    const char *name = stem;
    while (*use_of(p, name) > most_use || (*use_of(p, name) == NEVER_USED && is_reserved(name)))
        name =
            pool_format(p->pool, "%s_%d", stem, ++*lookup_name(p->pool, &p->last_suffix, stem, strlen(stem)));
    *use_of(p, name) = IN_SCOPE;
    return name;
}

const char *printer_reserve(Printer *p, const char *wanted)
{
    return name_take(p, wanted, NEVER_USED);
}

static const char *name_give(Printer *p, Id node, int most_use)
{
    const char *name = name_take(p, ir_text(p->ir, node), most_use);
    int *number = lookup_node(p->pool, &p->name_of, node);
    PUSH(p->pool, p->names, (PrintedName){node, name, *number});
    *number = p->names.count;
    return name;
}

const char *printer_bind(Printer *p, Id node)
{
    PUSH(p->pool, p->in_scope, p->names.count);
    return name_give(p, node, OUT_OF_SCOPE);
}

bool printer_has_named(Printer *p, Id node)
{
    return *lookup_node(p->pool, &p->name_of, node);
}

bool printer_has_bound(Printer *p, Id node)
{
    for (int i = p->in_scope.count - 1; i >= 0; i--)
        if (p->names.at[p->in_scope.at[i]].node == node)
            return true;
    return false;
}

void printer_release(Printer *p, int kept)
{
    while (p->in_scope.count > kept) {
        PrintedName printed = p->names.at[p->in_scope.at[--p->in_scope.count]];
        *use_of(p, printed.name) = OUT_OF_SCOPE;
        *lookup_node(p->pool, &p->name_of, printed.node) = printed.hidden;
    }
}

void print_name(Printer *p, Id node)
{
    if (p->for_message) {
        print_text(p, ir_text(p->ir, node));
    } else if (printer_has_named(p, node)) {
        print_text(p, p->names.at[*lookup_node(p->pool, &p->name_of, node) - 1].name);
    } else {
        PUSH(p->pool, p->undeclared, node);
        print_text(p, name_give(p, node, NEVER_USED));
    }
}
