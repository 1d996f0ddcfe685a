// The terms between compiler_run and its helper in the box: `compile KIND NVCC [OPTION...]`,
// where KIND is cubin, ptx or listing.
#pragma once

#define DRIVER_HELPER "compile"

// What is in the box's working folder.
#define DRIVER_STEM "warpjudge-source"
#define DRIVER_SOURCE DRIVER_STEM ".cu"
#define DRIVER_LIBRARY DRIVER_STEM ".so"
// The file name that a request for a prelude gives its source.
#define DRIVER_PRELUDE_SOURCE "warpjudge-prelude.cu"

enum {
    DRIVER_LIBRARY_FD = 3,
    DRIVER_DEVICE_CODE_FD,
    DRIVER_PRELUDE_FD, // a pack as in prelude.h, or empty
};

enum driver_exit {
    DRIVER_DONE,
    DRIVER_REJECTED,    // a tool failed, and has said why
    DRIVER_OUT_OF_ROOM, // a tool was killed for the size of a file
    DRIVER_BROKEN,      // our fault, or the toolkit's
    DRIVER_KILLED,      // a tool was: by the box for its memory, or from outside
};
