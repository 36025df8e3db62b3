#include "lib/layouts.h"

#include <string.h>

/* MAP, or MAP, PAD */
static const char *layout_read(Pool *pool, const char *text, Layout *layout)
{
    Diagnostic error = {0};
    Argument given = argument_read(pool, pool_format(pool, "[%s]", text), &error);
    if (error.status != READ_OK)
        return error.message;
    if (given.kind != ARGUMENT_LIST || given.count < 1 || given.count > 2)
        return "expected a lambda, and perhaps a pad value";
    layout->map = index_map_read(pool, given.items[0]);
    layout->pad = pad_value_read(pool, given.count == 2 ? given.items[1] : (Argument){0});
    return layout->map.error ? layout->map.error : layout->pad.error;
}

static int buffer_place(Function function, const char *name)
{
    int place = 0;
    FOR_EACH (parameter, function.ir, ir_get(function.ir, function.id).a) {
        if (ir_get(function.ir, parameter).op == OP_BUFFER && !strcmp(ir_text(function.ir, parameter), name))
            return place;
        place++;
    }
    return NO_PARAMETER;
}

Obstacle layouts_of_job(Pool *pool, const TirproofJob *job, const Program *before, Layouts *layouts)
{
    const Module *module = before->module;
    for (int i = 0; i < job->layouts.count; i++) {
        NamedText option = job->layouts.at[i];
        Layout layout = {0};
        const char *error = layout_read(pool, option.text, &layout);
        int earlier = layouts->count;
        for (int j = 0; !error && j < module->kernels.count; j++) {
            layout.function = module->kernels.count > 1 ? module->kernels.at[j].name : NULL;
            layout.parameter =
                buffer_place((Function){module->ir, module->kernels.at[j].function}, option.name);
            if (layout.parameter != NO_PARAMETER)
                PUSH(pool, *layouts, layout);
        }
        if (layouts->count == earlier)
            return obstacle_invalid(
                pool_format(pool, "--layout %s: %s", option.name,
                            error ? error : "there is no such buffer among the parameters"));
    }
    return (Obstacle){0};
}

static Argument argument_at(const Instruction *instruction, const char *keyword, int place)
{
    for (int i = 0; i < instruction->arguments.count; i++) {
        const char *own = instruction->arguments.at[i].keyword;
        if (own ? !strcmp(own, keyword) : i == place)
            return instruction->arguments.at[i];
    }
    return (Argument){0};
}

static Trace trace_of(Pool *pool, const json_t *record)
{
    const json_t *json = json_object_get(record, "trace");
    const char *text = json_is_array(json) ? json_print(pool, json) : json_text_at(record, "trace_py");
    return text ? trace_read(pool, text, strlen(text)) : (Trace){0};
}

static bool relays(const char *instruction)
{
    return instruction &&
           (!strcmp(instruction, "TransformLayout") || !strcmp(instruction, "transform_layout"));
}

static Layout layout_in_trace(Pool *pool, const Trace *trace, const json_t *step)
{
    const json_t *at = json_object_get(step, "at");
    json_int_t index = json_is_integer(at) ? json_integer_value(at) : -1;
    if (index < 0 || index >= trace->instructions.count || !relays(trace->instructions.at[index].name))
        return (Layout){.map.error = "the record's \"trace\" and the step's \"at\" do not give it"};
    const Instruction *instruction = &trace->instructions.at[index];
    return (Layout){
        .map = index_map_read(pool, argument_at(instruction, "index_map", instruction->from_json ? 1 : 2)),
        .pad = pad_value_read(pool, argument_at(instruction, "pad_value", instruction->from_json ? 4 : 3))};
}

/* The number of cells over the constant extents, and how many extents are plain sizes; -1 if any is neither. */
static int shape_summary(Function function, int parameter, double *cells)
{
    const Ir *ir = function.ir;
    int sizes = 0;
    *cells = 1;
    FOR_EACH (extent, ir, ir_get(ir, list_item(ir, ir_get(ir, function.id).a, parameter)).a) {
        Node node = ir_get(ir, extent);
        if (node.op != OP_INT && node.op != OP_VAR)
            return -1;
        *cells *= node.op == OP_INT ? (double)node.k : 1;
        sizes += node.op == OP_VAR;
    }
    return sizes;
}

static bool may_add_padding(Function earlier, Function later, int parameter)
{
    double old_cells, new_cells;
    int old_sizes = shape_summary(earlier, parameter, &old_cells);
    return old_sizes < 0 || shape_summary(later, parameter, &new_cells) != old_sizes ||
           new_cells != old_cells;
}

/* What a transform_layout has done, as far as the programs show it. */
typedef struct {
    Layout layout; /* but for its maps; of NO_PARAMETER if the step changes none */
    bool may_pad;
    const char *error;
} Change;

static Change change_of_function(Pool *pool, const Program *earlier, const Program *later)
{
    Change change = {.layout.parameter = NO_PARAMETER};
    if (!later->kernel)
        return change;
    Function old = program_function(earlier), new = program_function(later);
    if (old.id == NIL || new.id == NIL) {
        old.id = kernel_as_written(earlier->kernel);
        new.id = kernel_as_written(later->kernel);
    }
    if (old.id == NIL || new.id == NIL) {
        bool same = old.id == new.id && !strcmp(earlier->kernel->fingerprint, later->kernel->fingerprint);
        change.error = same ? NULL : "the function that it changes is unsupported";
        return change;
    }
    int parameter = change.layout.parameter = parameter_relaid(pool, old, new);
    change.error = parameter == UNCLEAR_PARAMETER ? "the step changes the accesses of several buffers" : NULL;
    change.may_pad = parameter >= 0 && (parameter >= list_length(new.ir, ir_get(new.ir, new.id).a) ||
                                        may_add_padding(old, new, parameter));
    return change;
}

static Change change_of_step(Pool *pool, const TirproofJob *job, Program earlier, Steps steps, int step)
{
    Change change = {.layout.parameter = NO_PARAMETER};
    Pool *scratch = pool_new(pool);
    Program later;
    if ((step > 0 && obstacle_exists(program_load(scratch, job, steps.at[step - 1].after, &earlier))) ||
        obstacle_exists(program_load(scratch, job, steps.at[step].after, &later)))
        change.error = "the program before or after it cannot be read";
    for (int i = 0;
         !change.error && change.layout.parameter == NO_PARAMETER && i < earlier.module->kernels.count; i++) {
        earlier.kernel = &earlier.module->kernels.at[i];
        later = program_partner(&earlier, later);
        change = change_of_function(scratch, &earlier, &later);
        if (earlier.module->kernels.count > 1)
            change.layout.function = pool_format(pool, "%s", earlier.kernel->name);
    }
    pool_free(scratch);
    return change;
}

/* A pad value fills all that the maps together leave out, so it must not come after padding that has none. */
static const char *layout_error(Pool *pool, Layout layout, Layouts openly_padded)
{
    if (layout.map.error || layout.pad.error)
        return layout.map.error ? layout.map.error : layout.pad.error;
    bool covers_more =
        layout.pad.result_count > 0 &&
        layouts_of(pool, openly_padded, layout.function ? layout.function : "", layout.parameter).count > 0;
    return covers_more ? "it has a pad value, and an earlier step may have left padding without one" : NULL;
}

Obstacle layouts_of_record(Pool *pool, const TirproofJob *job, const json_t *record, const Program *before,
                           Steps steps)
{
    Layouts layouts = {0}, openly_padded = {0};
    Trace trace = {0};
    for (int i = 0; i < steps.count; steps.at[i++].layouts = layouts) {
        if (!relays(steps.at[i].instruction))
            continue;
        Change change = change_of_step(pool, job, *before, steps, i);
        if (!change.error && change.layout.parameter == NO_PARAMETER)
            continue;
        trace = trace.text ? trace : trace_of(pool, record);
        Layout layout =
            layout_in_trace(pool, &trace, json_array_get(json_object_get(record, "steps"), (size_t)i));
        layout.function = change.layout.function;
        layout.parameter = change.layout.parameter;
        const char *error = change.error ? change.error : layout_error(pool, layout, openly_padded);
        if (error)
            return (Obstacle){
                VERDICT_UNSUPPORTED,
                {.message = pool_format(pool, "the new layout of a parameter in steps[%d]: %s", i, error)}};
        PUSH(pool, layouts, layout);
        if (change.may_pad && layout.pad.result_count == 0)
            PUSH(pool, openly_padded, layout);
    }
    return (Obstacle){0};
}

/* A size that only a re-laid parameter had is bound by nothing once the old parameter is back. */
static const char *size_lost(Pool *pool, Function relaid, Function undone)
{
    Signature had = signature_of(pool, relaid), has = signature_of(pool, undone);
    for (int i = 0; i < had.size_count; i++) {
        bool kept = false;
        for (int j = 0; j < has.scalars.count; j++)
            kept |= has.scalars.at[j] == had.scalars.at[i];
        if (!kept)
            return pool_format(pool, "a re-laid parameter has the size %s, which the original lacks",
                               ir_text(relaid.ir, had.scalars.at[i]));
    }
    return NULL;
}

Obstacle program_undo_layouts(Pool *pool, Layouts layouts, const Program *before, Program *after)
{
    if (layouts.count == 0 || before->kernel->function == NIL || after->kernel->function == NIL)
        return (Obstacle){0};
    Function relaid = program_function(after);
    Kernel *kernel = pool_copy(pool, after->kernel, 1, sizeof *kernel);
    const char *error = layouts_undo(pool, layouts, program_function(before), after->module->ir, kernel);
    if (kernel->function != relaid.id)
        kernel->written = NIL; /* the text no longer says what it means */
    after->kernel = kernel;
    return (Obstacle){VERDICT_UNSUPPORTED,
                      {.message = error ? error : size_lost(pool, relaid, program_function(after))}};
}

void report_layouts(Pool *pool, json_t *json, Layouts layouts, const Program *before)
{
    Function function = program_function(before);
    Texts names = {0};
    int place = 0;
    FOR_EACH (parameter, function.ir, ir_get(function.ir, function.id).a) {
        if (layouts_of(pool, layouts, before->kernel->name, place++).count > 0)
            PUSH(pool, names, ir_text(function.ir, parameter));
    }
    json_put_texts(json, "relaid", names.at, names.count);
}
