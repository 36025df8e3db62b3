/* The placement rules, checked on each access to a cell against what happened to it before. */
#include "interp/machine.h"

/* [scope] A fetch that ran once counts as done by each thread. */
static bool is_exempt(const Machine *machine, const Access *access, int lane)
{
    Lanes fetched = machine->repeat_fetches ? 0 : machine->plan->storages.at[access->storage].fetched;
    return (access->exempt | fetched) >> lane & 1;
}

/* [race] The concurrent loop, another iteration of which was running at that time; or -1. */
static inline int other_iteration(const Machine *machine, const Access *access, Time time)
{
    for (int lane = access->level->lanes - 1; lane >= 0 && time < machine->lanes[lane].iteration; lane--)
        if (time >= machine->lanes[lane].start)
            return is_exempt(machine, access, lane) ? -1 : lane;
    return -1;
}

static const char *accessed_cell(Machine *machine, const Access *access)
{
    int64_t indices[MAX_RANK];
    storage_indices(machine, access, indices);
    return cell_text(machine->pool, machine->plan->function.ir,
                     machine->plan->storages.at[access->storage].buffer, indices);
}

_Noreturn static void fault_race(Machine *machine, const Access *access, int lane, const char *conflict)
{
    const Ir *ir = machine->plan->function.ir;
    const Level *level = access->level;
    while (!level->concurrent || level->lanes != lane + 1)
        level = level->parent;
    machine_fault(machine, FAULT_RACE, "race", access->id,
                  "%s is %s here, and another iteration of the %s loop %s %s", accessed_cell(machine, access),
                  access->is_store ? "changed" : "read", loop_kind_name(level->kind),
                  ir_text(ir, ir_get(ir, level->loop).a), conflict);
}

/* The axes on which a reader is not among the writers. */
static Name axes_apart(Name writer, Name reader)
{
    Name apart = 0;
    for (LoopKind axis = LOOP_THREAD_X; writer != reader && axis <= LOOP_THREAD_Z; axis++)
        if ((writer & axis_mask(axis)) && ((writer ^ reader) & axis_mask(axis)))
            apart |= axis_mask(axis);
    return apart;
}

/* [scope] A local cell may be read only by the thread that wrote it, and a shared one only by its thread
 * block; neither outlives its kernel. Within a kernel a global cell is like a local one. */
static const char *scope_breach(const Machine *machine, const Access *access, const History *history)
{
    bool same_kernel = access->level->in_kernel && history->written >= machine->kernel_start;
    if (same_kernel && history->thread == machine->thread && history->block == machine->block)
        return NULL;
    Scope scope = machine->plan->storages.at[access->storage].scope;
    if (!same_kernel) {
        bool on_device = access->level->in_kernel || history->writer->level->in_kernel;
        return scope != SCOPE_GLOBAL && on_device ? "it was not written in the same kernel" : NULL;
    }
    if (axes_apart(history->block, machine->block))
        return "another thread block wrote it";
    bool private = scope == SCOPE_GLOBAL || scope == SCOPE_LOCAL;
    return private && axes_apart(history->thread, machine->thread) ? "another thread wrote it" : NULL;
}

_Noreturn static void fault_scope(Machine *machine, const Access *access, const char *breach)
{
    static const char *const names[] = {"global", "shared", "local", "on the device"};
    machine_fault(machine, FAULT_SCOPE, "scope", access->id, "%s is %s and is read here, but %s",
                  accessed_cell(machine, access), names[machine->plan->storages.at[access->storage].scope],
                  breach);
}

/* Notes an access. Returns the lane of a loop, another iteration of which has touched the cell; or -1. */
static inline int touch(const Machine *machine, const Access *access, const Memory *memory, History *history)
{
    int lane = history->touched < memory->born ? -1 : other_iteration(machine, access, history->touched);
    if (lane < 0)
        history->touched = machine->clock;
    return lane;
}

/* Whether the cell was fetched for the threads that are now running. */
static bool is_fetched(const Machine *machine, const Storage *storage, const History *history)
{
    return !machine->repeat_fetches &&
           history->written >= machine->lanes[__builtin_ctzll(storage->fetched)].start;
}

/* The last store to the accumulator since its reduction's outermost loop began, or NULL. */
static const Access *recent_writer(const Machine *machine, const Access *accumulator, int64_t offset)
{
    const Memory *memory = &machine->memories[accumulator->storage];
    const History *history = &memory->histories[offset];
    bool is_recent = history->written >= memory->born &&
                     history->written >= machine->reduction_starts[accumulator->reduction_start->depth];
    return is_recent ? history->writer : NULL;
}

bool reduction_has_written(const Machine *machine, const Access *accumulator, int64_t offset)
{
    const Access *writer = recent_writer(machine, accumulator, offset);
    return writer && writer->reduction == accumulator->reduction;
}

/* [race] Threads can share a reduction only if its init runs before its first step and never again, and
 * nothing else stores to the accumulator between its steps. */
static void require_one_init(Machine *machine, const Access *access, int64_t offset)
{
    if (machine->plan->rules == RULES_SERIAL || machine->conditions.order != THREADS_AS_WRITTEN ||
        reduction_has_written(machine, access, offset) != access->is_init)
        return;
    const char *cell = accessed_cell(machine, access);
    const char *why = access->is_init ? pool_format(machine->pool, "T.init sets %s again after a step", cell)
                      : recent_writer(machine, access, offset)
                          ? pool_format(machine->pool, "another statement writes %s in its loops", cell)
                          : pool_format(machine->pool, "it reads %s before T.init has run", cell);
    machine_fault(machine, FAULT_RACE, "race", access->id, "threads cannot share this reduction: %s", why);
}

Value history_load(Machine *machine, const Access *access, int64_t offset)
{
    const Memory *memory = &machine->memories[access->storage];
    const Storage *storage = &machine->plan->storages.at[access->storage];
    History *history = &memory->histories[offset];
    Rules rules = machine->plan->rules;
    if (rules != RULES_SERIAL)
        touch(machine, access, memory, history);
    if (access->reduction)
        require_one_init(machine, access, offset);
    /* [lifetime] What an earlier iteration left is gone. */
    if (history->written < memory->born)
        return value_undefined(history->writer ? CAUSE_EXPIRED : CAUSE_UNWRITTEN, access->id);
    if (storage->fetched && is_fetched(machine, storage, history) &&
        history->stage > affine_value(storage->stage, machine->slots))
        machine_restart(machine);
    if (rules == RULES_SERIAL || !history->writer)
        return memory->cells[offset];
    /* [race] No iteration may read a cell that another wrote last. */
    int lane = other_iteration(machine, access, history->written);
    if (lane >= 0)
        fault_race(machine, access, lane, "wrote it");
    const char *breach = rules == RULES_ALL ? scope_breach(machine, access, history) : NULL;
    if (breach)
        fault_scope(machine, access, breach);
    return memory->cells[offset];
}

static bool changes(Machine *machine, const Memory *memory, int64_t offset, Value value)
{
    bool expired = memory->histories[offset].written < memory->born;
    return expired ? value_is_defined(value) : values_differ(machine->numbers, memory->cells[offset], value);
}

/* [scope] Threads that store the same value have all written it. */
static void note_writers(Machine *machine, const Access *access, const Memory *memory, int64_t offset,
                         Value value)
{
    History *history = &memory->histories[offset];
    Name thread = machine->thread & ~access->reduced_axes;
    Name block = machine->block;
    bool shared = history->written >= machine->kernel_start && history->written >= memory->born &&
                  (history->thread != thread || history->block != block) &&
                  !changes(machine, memory, offset, value);
    history->thread = shared ? thread & ~axes_apart(thread, history->thread) : thread;
    history->block = shared ? block & ~axes_apart(block, history->block) : block;
}

void history_store(Machine *machine, const Access *access, int64_t offset, Value value)
{
    const Memory *memory = &machine->memories[access->storage];
    const Storage *storage = &machine->plan->storages.at[access->storage];
    History *history = &memory->histories[offset];
    if (access->is_init)
        require_one_init(machine, access, offset);
    /* [race] No iteration may change a cell that another read or wrote. */
    int lane = machine->plan->rules == RULES_SERIAL ? -1 : touch(machine, access, memory, history);
    if (lane >= 0 && changes(machine, memory, offset, value))
        fault_race(machine, access, lane, "read or wrote it");
    if (storage->fetched && !is_fetched(machine, storage, history))
        history->stage = affine_value(storage->stage, machine->slots);
    else if (storage->fetched && changes(machine, memory, offset, value))
        machine_restart(machine);
    if (access->level->in_kernel)
        note_writers(machine, access, memory, offset, value);
    history->written = machine->clock;
    history->writer = access;
    memory->cells[offset] = value;
}
