/* Checks of the kernel that no right schedule makes fail, on either side of what they accept. */
#include "primitives/certify/planner.h"
#include "primitives/kernel/logic/oracle.h"
#include "primitives/kernel/safety/demands.h"
#include "primitives/kernel/safety/safety.h"
#include "primitives/kernel/state/footprints.h"
#include "spec/forms.h"
#include "spec/reader.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

/* A body, and what its %s stands for where the check is to pass and where it is to fail. */
typedef struct {
    const char *body, *right, *wrong;
} Case;

typedef bool Check(Pool *pool, Core core, Ir *ir, Id function);

static bool passes(Check *check, const char *body, const char *side)
{
    Pool *pool = pool_new(NULL);
    const char *hole = strstr(body, "%s");
    const char *text =
        pool_format(pool,
                    "@T.prim_func(s_tir=True)\n"
                    "def f(A: T.Buffer((8,)), C: T.Buffer((8,)), N: T.Buffer((8,), 'int32')):\n"
                    " for i in range(8):\n"
                    "  %.*s%s%s\n",
                    (int)(hole - body), body, side, hole + strlen("%s"));
    Module *module = module_read(pool, text, strlen(text));
    assert_int_equal(module->kernels.count, 1);
    assert_true(module->kernels.at[0].function > NIL);
    Oracle oracle = {pool, .deadline = {.at = clock_seconds() + 600}};
    bool passed =
        check(pool, (Core){&module->ir->arena, &oracle}, module->ir, module->kernels.at[0].function);
    pool_free(pool);
    return passed;
}

static void check_cases(Check *check, const Case *cases, size_t count)
{
    for (const Case *one = cases; one < cases + count; one++) {
        if (!passes(check, one->body, one->right))
            fail_msg("refuses %s in %s", one->right, one->body);
        if (passes(check, one->body, one->wrong))
            fail_msg("accepts %s in %s", one->wrong, one->body);
    }
}

static bool is_safe(Pool *pool, Core core, Ir *ir, Id function)
{
    (void)pool, (void)ir;
    return function_is_safe(core, (Facts){0}, (Known){{NIL}}, NIL, function, NIL);
}

static void a_function_that_may_fault_is_not_safe(void **state)
{
    static const Case cases[] = {
        {"C[i] = A[%s]", "7 - i", "8 - i"},
        {"C[%s] = A[i]", "i // 2", "i - 1"},
        {"C[i] = A[%s]", "i", "N[i]"},
        {"C[i] = A[i * %s // 7 % 8]", "300000000", "400000000"},
        {"C[i] = T.%s(i < 7, A[i + 1], T.float32(0))", "if_then_else", "Select"},
        {"C[i] = T.if_then_else(%s, A[i], A[i - 1])", "i == 0", "i == 1"},
        {"N[i] = N[i] // %s", "(i + 1)", "i"},
        {"N[i] = 1 // %s", "2", "N[i]"},
        {"if %s:\n   C[i] = A[i + 2]", "i < 6", "i < 7"},
        {"if %s:\n   C[i] = A[i]", "i < 6", "A[i] < T.float32(6)"},
        {"j: T.let[T.int32] = i + %s\n  C[j] = A[j]", "0", "1"},
        {"with T.sblock('C'):\n   v = T.axis.spatial(8, i + 1)\n   T.where(%s)\n   C[v] = A[v]", "i < 7",
         "i < 8"},
        {"with T.sblock('C'):\n   B = T.sblock_alloc_buffer((%s,))\n   C[i] = B[i]", "8", "7"},
        {"with T.sblock('C'):\n   k = T.axis.reduce(8, i)\n   with T.init():\n    C[%s] = A[0]\n   C[0] = "
         "A[k]",
         "0", "8"},
    };
    (void)state;
    check_cases(is_safe, cases, sizeof cases / sizeof *cases);
}

/* The planner puts the claim of the selector first. */
static bool demands_range(Pool *pool, Core core, Ir *ir, Id function)
{
    FunctionPlan plan =
        plan_function(planner_new(pool, ir, (Facts){0}, core.oracle->deadline), function, NULL, NULL);
    assert_null(plan.failure);
    return body_demands(core, (Facts){0}, ir_get(ir, function).b, ir_get(ir, plan.start).a);
}

static void only_a_gather_that_always_runs_puts_its_index_in_range(void **state)
{
    static const Case cases[] = {
        {"C[i] = A[N[%s]]", "7 - i", "i // 2"},
        {"C[i] = A[%s]", "T.Cast('int64', N[i])", "N[i] // 2"},
        {"C[i] = T.%s(i < 7, A[N[i]], T.float32(0))", "Select", "if_then_else"},
        {"with T.sblock('C'):\n   T.where(%s)\n   C[i] = A[N[i]]", "i < 8", "i < 7"},
    };
    (void)state;
    check_cases(demands_range, cases, sizeof cases / sizeof *cases);
}

/* Of the block in the loop, which declares one region of each kind. */
static bool has_its_regions(Pool *pool, Core core, Ir *ir, Id function)
{
    (void)pool;
    Id loop = block_of(ir, ir_get(ir, function).b).body;
    Id id = loop_of(ir, loop).body;
    Block block = block_of(ir, id);
    Id read = ir_get(ir, block.reads).a, written = ir_get(ir, block.writes).a;
    Facts premises = facts_in_loop(core, (Facts){0}, loop);
    return regions_contain(core, premises, (Footprint){OP_LOAD, ir_get(ir, read).a, read, NIL},
                           ir_get(ir, id).c) &&
           regions_contain(core, premises, (Footprint){OP_STORE, ir_get(ir, written).a, written, NIL},
                           ir_get(ir, id).c);
}

#define BLOCK(reads, writes, body)                                                                           \
    "with T.sblock('C'):\n   T.reads(" reads ")\n   T.writes(" writes ")\n   " body

static void a_region_that_misses_an_access_is_refused(void **state)
{
    static const Case cases[] = {
        {BLOCK("A[i:i + %s]", "C[i]", "C[i] = A[i] + A[i + 1]"), "2", "1"},
        {BLOCK("A[i]", "C[%s]", "C[7 - i] = A[i]"), "7 - i", "i"},
        {BLOCK("A[0:%s]", "C[i]", "C[i] = A[N[i]]"), "8", "7"},
        {BLOCK("A[0:%s]", "C[i]", "for j in range(4):\n    C[i] = A[j * 2]"), "7", "6"},
        {BLOCK("A[0:4]", "C[i]", "C[i] = T.%s(i < 4, A[i], T.float32(0))"), "if_then_else", "Select"},
        {BLOCK("A[i]", "C[i]", "with T.sblock('D'):\n    T.where(A[%s] < T.float32(0))\n    C[i] = A[i]"),
         "i", "0"},
        {BLOCK("A[i]", "C[i]", "with T.sblock('D'):\n    v = T.axis.spatial(8, %s)\n    C[v] = A[i]"), "i",
         "i // 2"},
    };
    (void)state;
    check_cases(has_its_regions, cases, sizeof cases / sizeof *cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_that_may_fault_is_not_safe),
        cmocka_unit_test(only_a_gather_that_always_runs_puts_its_index_in_range),
        cmocka_unit_test(a_region_that_misses_an_access_is_refused)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
