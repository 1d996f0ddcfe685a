// What generated calls pass their arguments through. A submission's macros may be in force here, so
// each name is prefixed. An exported program has this already, and a judge may be given one to play.
#ifndef WARPJUDGE_CALLS
#define WARPJUDGE_CALLS

union warpjudge_value {
    void *warpjudge_address;
    long long warpjudge_integer;
    double warpjudge_real;
};

// An argument converts to what is harmlessly like it, and to nothing else: parameters in the wrong
// order are then a compile error, even where C++ would turn an int into a float.
template <class warpjudge_a, class warpjudge_b, class warpjudge_c> struct warpjudge_pointer {
    void *warpjudge_held;
    operator warpjudge_a *() const { return (warpjudge_a *)warpjudge_held; }
    operator warpjudge_b *() const { return (warpjudge_b *)warpjudge_held; }
    operator warpjudge_c *() const { return (warpjudge_c *)warpjudge_held; }
};

struct warpjudge_whole {
    long long warpjudge_held;
    operator int() const { return warpjudge_held; }
    operator unsigned() const { return warpjudge_held; }
    operator long() const { return warpjudge_held; }
    operator unsigned long() const { return warpjudge_held; }
    operator long long() const { return warpjudge_held; }
    operator unsigned long long() const { return warpjudge_held; }
};

struct warpjudge_fraction {
    double warpjudge_held;
    operator float() const { return warpjudge_held; }
    operator double() const { return warpjudge_held; }
};

struct warpjudge_none;
struct warpjudge_neither;
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

#endif
