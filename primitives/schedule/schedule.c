#include "primitives/primitive.h"

#include <string.h>

/* Shared expressions count each time that they would be printed. */
static const double max_program_size = 4e6;

Schedule *schedule_new(Pool *pool, const Module *module, Deadline deadline)
{
    Schedule *s = NEW(pool, Schedule, 1);
    *s = (Schedule){.ir = module->ir, .kept = pool, .deadline = deadline, .original = module};
    s->module = pool_copy(pool, module, 1, sizeof *module);
    s->module->kernels.at =
        pool_copy(pool, module->kernels.at, (size_t)module->kernels.count, sizeof(Kernel));
    s->module->kernels.capacity = module->kernels.count;
    s->worked_on = module->kernels.count == 1 ? 0 : -1;
    return s;
}

Id schedule_function(const Schedule *s)
{
    return s->module->kernels.at[s->kernel].function;
}

void schedule_select(Schedule *s, int kernel)
{
    if (s->root && kernel == s->kernel)
        return;
    const Kernel *chosen = &s->module->kernels.at[kernel];
    if (s->root)
        schedule_stop(s, REPLAY_INVALID, "the arguments are from different functions");
    if (chosen->function == NIL) {
        s->refusal.at = chosen->unsupported.at;
        schedule_stop(s, REPLAY_UNSUPPORTED, "%s", chosen->unsupported.message);
    }
    s->kernel = kernel;
    sites_build(s);
}

#undef refuse
_Noreturn void refuse(Schedule *s, const Site *site, const char *condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    s->refusal = (Refusal){.status = REPLAY_REFUSED,
                           .condition = pool_format(s->kept, "%s.%s", s->primitive->name, condition),
                           .message = pool_vformat(s->kept, format, arguments),
                           .at = site_position(s, site)};
    va_end(arguments);
    longjmp(s->escape, 1);
}

_Noreturn void schedule_stop(Schedule *s, ReplayStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    s->refusal.status = status;
    s->refusal.message = pool_vformat(s->kept, format, arguments);
    va_end(arguments);
    longjmp(s->escape, 1);
}

void refuse_unless_proved(Schedule *s, const Site *site, const char *condition, const char *message)
{
    if (s->doubt.status == REPLAY_DONE)
        s->doubt = (Refusal){.status = REPLAY_REFUSED,
                             .condition = pool_format(s->kept, "%s.%s", s->primitive->name, condition),
                             .message = pool_format(s->kept, "%s", message),
                             .at = site_position(s, site)};
}

void handles_retarget(Schedule *s, HandleKind kind, int64_t old, int64_t value)
{
    for (int i = 0; i < s->named.count; i++)
        for (int j = 0; j < s->named.at[i].handles.count; j++) {
            Handle *handle = &s->named.at[i].handles.at[j];
            if (handle->kind == kind && handle->value == old)
                handle->value = value;
        }
}

void give_handle(Schedule *s, HandleKind kind, int64_t value)
{
    PUSH(s->kept, s->results, (Handle){kind, value, s->kernel});
}

void give_block(Schedule *s, int64_t name)
{
    give_handle(s, HANDLE_BLOCK, name);
}

void give_loop(Schedule *s, Id variable)
{
    give_handle(s, HANDLE_LOOP, variable);
}

static void name_result(Schedule *s, const char *name, Handles handles, bool is_list)
{
    PUSH(s->kept, s->named, (NamedResult){name, handles, is_list});
    *lookup_name(s->kept, &s->names, name, strlen(name)) = s->named.count;
}

static void name_results(Schedule *s, const Instruction *instruction)
{
    int count = instruction->results.count;
    if (count == 0)
        return;
    if (!instruction->unpacks && s->primitive->gives_list) {
        name_result(s, instruction->results.at[0], s->results, true);
        return;
    }
    if (count != s->results.count && s->primitive->follows_regions)
        refuse(s, NULL, "result_count", "there are %d such blocks here, and the trace names %d",
               s->results.count, count);
    if (count != s->results.count)
        schedule_stop(s, REPLAY_INVALID, "%s gives %d results here, and the trace names %d",
                      s->primitive->name, s->results.count, count);
    for (int i = 0; i < count; i++)
        name_result(s, instruction->results.at[i], (Handles){s->results.at + i, 1, 1}, false);
}

static Bulk bulk_of(const Schedule *s, Node node)
{
    Bulk bulk = {.size = 1};
    const Id children[] = {node.a, node.b, node.c, node.d};
    for (int i = 0; i < 4 && node.op != OP_BUFFER; i++) {
        if (children[i] <= NIL)
            continue;
        Bulk child = s->bulk.at[children[i]];
        bool is_level = node.op != OP_CONS && node.op != OP_SEQUENCE;
        bulk.depth = child.depth + is_level > bulk.depth ? child.depth + is_level : bulk.depth;
        bulk.loops = child.loops > bulk.loops ? child.loops : bulk.loops;
        bulk.size += child.size;
    }
    bulk.loops += node.op == OP_FOR;
    return bulk;
}

/* Everything else relies on the reader's limits. */
static void require_limits(Schedule *s)
{
    while (s->bulk.count < s->ir->arena.count)
        PUSH(s->kept, s->bulk, bulk_of(s, ir_get(s->ir, s->bulk.count)));
    Bulk bulk = s->bulk.at[schedule_function(s)];
    if (bulk.loops > MAX_LOOP_DEPTH || bulk.depth > MAX_NESTING || bulk.size > max_program_size)
        schedule_stop(s, REPLAY_UNDECIDED,
                      "the result would be over %d loops or %d levels deep, or over %.0f nodes",
                      MAX_LOOP_DEPTH, MAX_NESTING, max_program_size);
}

static void run_instruction(Schedule *s, const Instruction *instruction)
{
    s->primitive = primitive_named(instruction->name, instruction->from_json);
    if (!s->primitive)
        schedule_stop(s, REPLAY_UNSUPPORTED, "there is no instruction %.80s here", instruction->name);
    if (deadline_passed(s->deadline))
        schedule_stop(s, REPLAY_UNDECIDED, "the time limit was reached");
    instruction_bind(s, instruction);
    algebra_run(s, s->primitive->run);
    if (s->root)
        require_limits(s);
    name_results(s, instruction);
}

static bool instruction_succeeds(Schedule *s, const Instruction *instruction)
{
    if (setjmp(s->escape))
        return false;
    run_instruction(s, instruction);
    return true;
}

Refusal schedule_step(Schedule *s, const Instruction *instruction)
{
    s->pool = pool_new(s->kept);
    size_t size = (size_t)s->module->kernels.count * sizeof(Kernel);
    const Kernel *earlier = pool_copy(s->pool, s->module->kernels.at, size, 1);
    s->refusal = s->doubt = (Refusal){0};
    s->subject = (Position){0};
    s->results = (Handles){0};
    s->tiling = (Tiles){ERR, NIL};
    s->owners = NIL;
    s->domains = (Lookup){0};
    s->root = NULL;
    if (!instruction_succeeds(s, instruction))
        memcpy(s->module->kernels.at, earlier, size);
    pool_free(s->pool);
    s->pool = NULL;
    return s->refusal;
}
