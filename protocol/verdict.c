#include "protocol/verdict.h"

#include "protocol/record.h"

const char *verdict_name(enum verdict verdict)
{
    BUG_UNLESS((unsigned)verdict < VERDICT_COUNT);
    return verdict_names[verdict];
}

bool verdict_parse(const char *name, enum verdict *verdict)
{
    int index = names_find(verdict_names, VERDICT_COUNT, name);
    *verdict = index < 0 ? *verdict : (enum verdict)index;
    return index >= 0;
}
