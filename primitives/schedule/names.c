#include "primitives/primitive.h"

#include <string.h>

static int count_named(const Schedule *s, IdList nodes, const char *name)
{
    int count = 0;
    for (int i = 0; i < nodes.count; i++)
        count += strcmp(ir_text(s->ir, nodes.at[i]), name) == 0;
    return count;
}

static IdList original_nodes(Schedule *s, Op op)
{
    return nodes_of_kind(s, s->original->kernels.at[s->kernel].function, op);
}

/* NULL unless the original function shows that printing changed this buffer's name. */
static const char *unprinted_name(Schedule *s, const char *printed, IdList buffers, IdList blocks)
{
    const char *last = strrchr(printed, '_');
    if (!last)
        return NULL;
    const char *stem = pool_text(s->pool, printed, (size_t)(last - printed));
    const char *digits = last + 1 + (last[1] == 'v');
    if (!*digits || digits[strspn(digits, "0123456789")] || !count_named(s, blocks, stem))
        return NULL;
    if (last[1] == 'v')
        return pool_format(s->pool, "%s.%s", stem, last + 1);
    return count_named(s, buffers, stem) ? stem : NULL;
}

/* A name that is made from a buffer's, with that part as it was before printing. */
static const char *before_printing(Schedule *s, const char *name)
{
    IdList buffers = original_nodes(s, OP_BUFFER), blocks = original_nodes(s, OP_BLOCK);
    for (int i = 0; i < buffers.count; i++) {
        const char *printed = ir_text(s->ir, buffers.at[i]);
        size_t length = strlen(printed);
        if (strncmp(name, printed, length) != 0 || (name[length] != '_' && name[length] != '.'))
            continue;
        const char *stem = unprinted_name(s, printed, buffers, blocks);
        if (stem)
            return pool_format(s->pool, "%s%s", stem, name + length);
    }
    return name;
}

int64_t block_name_for(Schedule *s, Id buffer)
{
    return make_name(s, "%s", before_printing(s, ir_text(s->ir, buffer)));
}

int kernel_named(Schedule *s, const char *function)
{
    if (!function && s->worked_on >= 0)
        return s->worked_on;
    const char *wanted = function ? function : "main";
    for (int i = 0; i < s->module->kernels.count; i++)
        if (strcmp(s->module->kernels.at[i].name, wanted) == 0)
            return i;
    /* TVM calls a function "main" when it is scheduled alone. */
    if (s->worked_on >= 0 && strcmp(wanted, "main") == 0)
        return s->worked_on;
    schedule_stop(s, REPLAY_INVALID, "there is no function %.80s; choose one with --function", wanted);
}

static Sites blocks_named(Schedule *s, const char *name, const char *buffer_name)
{
    Sites found = {0};
    FOR_EACH_SITE (site, s->root)
        if (site->op == OP_BLOCK && strcmp(site_name(s, site), name) == 0 &&
            (!buffer_name || count_named(s, nodes_of_kind(s, site->id, OP_BUFFER), buffer_name)))
            PUSH(s->pool, found, site);
    return found;
}

static const Site *block_renamed(Schedule *s, const Site *site, const char *name)
{
    Block block = site->block;
    block.name = make_name(s, "%s", name);
    site_replace(s, site, block_make(s->ir, block));
    handles_retarget(s, HANDLE_BLOCK, site->block.name, block.name);
    return block_site(s, block.name);
}

const Site *block_named(Schedule *s, const char *name, const char *function)
{
    schedule_select(s, kernel_named(s, function));
    Sites found = blocks_named(s, name, NULL);
    /* A buffer tells apart the copies that the trace has made, but not two blocks of the original. */
    bool may_be_copy = found.count != 1 && count_named(s, original_nodes(s, OP_BLOCK), name) < 2;
    Sites copies = may_be_copy ? blocks_named(s, before_printing(s, name), name) : (Sites){0};
    if (copies.count == 1)
        return block_renamed(s, copies.at[0], name);
    if (found.count == 0)
        refuse(s, NULL, "exists", "no block is named %.80s", name);
    if (found.count > 1)
        refuse(s, found.at[1], "unique_name", "more than one block is named %.80s", name);
    return found.at[0];
}
