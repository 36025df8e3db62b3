/* A block keeps each region that the kernel shows to contain its accesses. The others are widened. */
#include "primitives/schedule/footprints.h"

#include "spec/printer.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const char PROGRAM[] = "@T.prim_func(s_tir=True)\n"
                              "def main(A: T.Buffer((9,)), C: T.Buffer((8,))):\n"
                              "  for i in range(8):\n"
                              "    with T.sblock(\"C\"):\n"
                              "      v = T.axis.spatial(8, i)\n"
                              "      T.reads(%s)\n"
                              "      T.writes(%s)\n"
                              "      %s\n";

typedef struct {
    const char *reads, *writes;
} Declared;

static void check_widening(const char *body, Declared given, Declared expected)
{
    Pool *pool = pool_new(NULL);
    const char *text = pool_format(pool, PROGRAM, given.reads, given.writes, body);
    Module *module = module_read(pool, text, strlen(text));
    Ir *ir = module->ir;
    Id function = module->kernels.at->function;
    Schedule *s = schedule_new(pool, module, (Deadline){INFINITY, NULL});
    s->pool = pool;
    Id block = loop_of(ir, block_of(ir, ir_get(ir, function).b).body).body;
    Id widened = block_make(ir, block_widened(s, block_of(ir, block)));
    const char *printed = function_print(pool, (Function){ir, substitute_one(s, function, block, widened)});
    assert_non_null(strstr(printed, pool_format(pool, " T.reads(%s)\n", expected.reads)));
    assert_non_null(strstr(printed, pool_format(pool, " T.writes(%s)\n", expected.writes)));
    pool_free(pool);
}

static const char PAIR[] = "C[v] = A[v] + A[v + 1]";

static void regions_that_contain_the_accesses_are_kept(void **state)
{
    (void)state;
    check_widening(PAIR, (Declared){"A[v:v + 2]", "C[v]"}, (Declared){"A[v:v + 2]", "C[v]"});
}

static void a_region_that_misses_an_access_becomes_the_whole_buffer(void **state)
{
    (void)state;
    check_widening(PAIR, (Declared){"A[v]", "C[v]"}, (Declared){"A[0:9]", "C[v]"});
    check_widening(PAIR, (Declared){"A[v:v + 2]", "C[7 - v]"}, (Declared){"A[v:v + 2]", "C[0:8]"});
}

static void a_buffer_that_is_left_out_is_added_whole(void **state)
{
    (void)state;
    check_widening(PAIR, (Declared){"", ""}, (Declared){"A[0:9]", "C[0:8]"});
}

static void only_under_an_init_may_a_load_lie_in_the_written_region(void **state)
{
    (void)state;
    Declared given = {"A[v]", "C[v]"};
    check_widening("with T.init(): C[v] = T.float32(0)\n      C[v] = C[v] + A[v]", given, given);
    check_widening("C[v] = C[v] + A[v]", given, (Declared){"A[v], C[0:8]", "C[v]"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_that_contain_the_accesses_are_kept),
        cmocka_unit_test(a_region_that_misses_an_access_becomes_the_whole_buffer),
        cmocka_unit_test(a_buffer_that_is_left_out_is_added_whole),
        cmocka_unit_test(only_under_an_init_may_a_load_lie_in_the_written_region),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
