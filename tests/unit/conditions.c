/* Side conditions that only a program built in memory can break. */
#include "primitives/schedule/schedule.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const char TWO_SUMS[] = "@T.prim_func(s_tir=True)\n"
                               "def main(A: T.Buffer((6,)), S: T.Buffer((1,)), Q: T.Buffer((1,))):\n"
                               "  for k in range(6):\n"
                               "    with T.sblock(\"sums\"):\n"
                               "      vk = T.axis.reduce(6, k)\n"
                               "      with T.init():\n"
                               "        S[0] = T.float32(0)\n"
                               "        Q[0] = T.float32(0)\n"
                               "      p: T.let[T.float32] = S[0] + A[vk]\n"
                               "      q: T.let[T.float32] = Q[0] + A[vk] * A[vk]\n"
                               "      S[0] = p\n"
                               "      Q[0] = q\n";
static const char RFACTOR[] = "k, = sch.get_loops(\"sums\")\nsch.rfactor(k, 0)\n";

static Id variable_named(const Ir *ir, const char *name)
{
    Id id = 0;
    while (ir_get(ir, id).op != OP_VAR || strcmp(ir_text(ir, id), name) != 0)
        id++;
    return id;
}

static Id replaced(Ir *ir, Id id, Id old, Id fresh)
{
    Node was = ir_get(ir, id), node = was;
    if (id == NIL || id == old)
        return id == old ? fresh : NIL;
    node.a = replaced(ir, node.a, old, fresh);
    node.b = replaced(ir, node.b, old, fresh);
    node.c = replaced(ir, node.c, old, fresh);
    node.d = replaced(ir, node.d, old, fresh);
    return node.a == was.a && node.b == was.b && node.c == was.c && node.d == was.d ? id : ir_make(ir, node);
}

/* With this variable in the place of q. */
static Refusal rfactor_with(Pool *pool, const char *name)
{
    Module *module = module_read(pool, TWO_SUMS, strlen(TWO_SUMS));
    Ir *ir = module->ir;
    Id *function = &module->kernels.at->function;
    *function = replaced(ir, *function, variable_named(ir, "q"), variable_named(ir, name));
    Trace trace = trace_read(pool, RFACTOR, strlen(RFACTOR));
    Schedule *schedule = schedule_new(pool, module, (Deadline){INFINITY, NULL});
    assert_int_equal(schedule_step(schedule, &trace.instructions.at[0]).status, REPLAY_DONE);
    return schedule_step(schedule, &trace.instructions.at[1]);
}

static void the_lets_of_a_reducer_bind_different_variables(void **state)
{
    (void)state;
    Pool *pool = pool_new(NULL);
    assert_int_equal(rfactor_with(pool, "q").status, REPLAY_DONE);
    assert_string_equal(rfactor_with(pool, "p").condition, "rfactor.let_variables");
    pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_lets_of_a_reducer_bind_different_variables)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
