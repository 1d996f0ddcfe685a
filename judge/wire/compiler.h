// The terms between compiler_run and its helper in the box: `compile KIND NVCC [OPTION...]`,
// where KIND is cubin, ptx or listing.
#pragma once

#define COMPILER_BOX_HELPER "compile"

// What is in the box's working folder.
#define COMPILER_BOX_STEM "warpjudge-source"
#define COMPILER_BOX_SOURCE COMPILER_BOX_STEM ".cu"
#define COMPILER_BOX_LIBRARY COMPILER_BOX_STEM ".so"
// Where this file is there, a source that includes CUB or Thrust is rejected.
#define COMPILER_BOX_NO_LIBRARIES "warpjudge-forbids-cub-and-thrust"
// The file name that a request for a prelude gives its source.
#define COMPILER_BOX_PRELUDE_SOURCE "warpjudge-prelude.cu"

enum {
    COMPILER_BOX_LIBRARY_FD = 3,
    COMPILER_BOX_DEVICE_CODE_FD,
    COMPILER_BOX_PRELUDE_FD, // a pack as in prelude.h, or empty
};

enum compiler_box_exit {
    COMPILER_BOX_DONE,
    COMPILER_BOX_REJECTED,    // a tool failed, and has said why
    COMPILER_BOX_OUT_OF_ROOM, // a tool was killed for the size of a file
    COMPILER_BOX_BROKEN,      // our fault, or the toolkit's
    COMPILER_BOX_KILLED,      // a tool was: by the box for its memory, or from outside
};

// A listing's parts are texts, in this order, with a NUL after each. Each is cut at a limit.
enum listing_part {
    LISTING_RESOURCES, // of ptxas -v
    LISTING_NAMES,     // demangled: a line for each LISTING_FUNCTION_HEADING of the resources
    LISTING_PTX,
    LISTING_SASS, // with line information; empty where the toolkit has no nvdisasm
    LISTING_PARTS,
};

#define LISTING_FUNCTION_HEADING "Function properties for "
