/* For libFuzzer: no text crashes the reader, and whatever it reads survives printing. */
#include <stdlib.h>
#include <string.h>

#include "spec/printer.h"
#include "spec/same.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static Function reread(Pool *pool, const char *text)
{
    const Module *module = module_read(pool, text, strlen(text));
    if (module->kernels.count != 1 || kernel_as_written(module->kernels.at) == NIL)
        abort();
    return (Function){module->ir, kernel_as_written(module->kernels.at)};
}

/* A name that is used before it is bound is printed as two, so only the second printing must keep it. */
static void check_round_trip(Pool *pool, Function function)
{
    const char *printed = function_print(pool, function);
    Function again = reread(pool, printed);
    if (functions_same(pool, function, again, SAME_ENTIRELY))
        return;
    bool declares_unbound = strstr(printed, " = T.Buffer(") || strstr(printed, "()\n");
    if (!declares_unbound ||
        !functions_same(pool, again, reread(pool, function_print(pool, again)), SAME_ENTIRELY))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Pool *pool = pool_new(NULL);
    const Module *module = module_read(pool, (const char *)bytes, size);
    if (module->error.status != READ_OK && (module->error.at.line < 1 || !*module->error.message))
        abort();
    for (int i = 0; i < module->kernels.count; i++)
        if (kernel_as_written(&module->kernels.at[i]) != NIL)
            check_round_trip(pool, (Function){module->ir, kernel_as_written(&module->kernels.at[i])});
    pool_free(pool);
    return 0;
}
