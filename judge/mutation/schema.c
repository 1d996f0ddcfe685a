// Each repair turns its expression into (chosen() == 7 ? (repaired) : (itself)). That only inserts
// text, so an expression may have many repairs, and hold others that have some too.
#include "judge/mutation/schema.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "protocol/record.h"

// A constant stays one, and its repairs do nothing. The read is volatile so that the compiler does
// not copy a loop for each choice.
static const char prelude[] =
    "static __host__ __device__ inline int warpjudge_read() {\n"
    "    int chosen = 0;\n"
    "#ifdef __CUDA_ARCH__\n"
    "    asm volatile(\"mov.u32 %0, %%envreg31;\" : \"=r\"(chosen));\n"
    "#endif\n"
    "    return chosen;\n"
    "}\n"
    "static __host__ __device__ constexpr int warpjudge_chosen() {\n"
    "    return __builtin_is_constant_evaluated() ? 0 : warpjudge_read();\n"
    "}\n";

struct insertion {
    size_t offset;
    const struct repair *repair;
    bool opens;
};

// At one place, what ends comes first, and then what starts, from the widest.
static int by_offset(const void *left, const void *right)
{
    const struct insertion *a = left;
    const struct insertion *b = right;
    return (int)a->offset - (int)b->offset ?: a->opens - b->opens
           ?: (int)b->repair->expression.end - (int)a->repair->expression.end
           ?: (int)(a->repair - b->repair);
}

char *schema_write(const char *source, const struct repairs *repairs)
{
    AUTO_FREE struct insertion *insertions = memory_new(2 * repairs->count + 1, sizeof *insertions);
    size_t count = 0;
    FOR_ITEMS (repair, repairs) {
        if (!repair->dropped) {
            insertions[count++] = (struct insertion){repair->expression.start, repair, true};
            insertions[count++] = (struct insertion){repair->expression.end, repair, false};
        }
    }
    qsort(insertions, count, sizeof *insertions, by_offset);

    AUTO_BUFFER struct buffer text = {0};
    buffer_puts(&text, prelude);
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        const struct insertion *at = &insertions[i];
        int place = (int)(at->repair - repairs->items);
        buffer_append(&text, source + copied, at->offset - copied);
        copied = at->offset;
        if (at->opens) {
            buffer_printf(&text, "(\n#line %d\nwarpjudge_chosen() == %d ? (%s) : (\n#line 1\n",
                          SCHEMA_FIRST_LINE + place, place + 1, at->repair->new_expression);
        } else {
            buffer_puts(&text, "))");
        }
    }
    buffer_puts(&text, source + copied);
    return buffer_take(&text);
}
