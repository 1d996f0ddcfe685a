// Stands in for glibc's list of math functions, where it and the toolkit both declare some that C23
// added, such as sinpi and rsqrt, and disagree. The toolkit's declarations serve host code too.
#pragma GCC system_header
#pragma push_macro("__GLIBC_USE_IEC_60559_FUNCS_EXT_C23")
#undef __GLIBC_USE_IEC_60559_FUNCS_EXT_C23
#define __GLIBC_USE_IEC_60559_FUNCS_EXT_C23 0
#include_next <bits/mathcalls.h>
#pragma pop_macro("__GLIBC_USE_IEC_60559_FUNCS_EXT_C23")
