// From PTX back to the source, by the PTX's line information.
#pragma once

#include "base/buffer.h"

// Appends `ptx`, with the files of the box's working folder named as the request named them.
void ptx_lines_rename_files(const char *ptx, struct buffer *into);

// Appends `messages`. Those of ptxas that name a line of `ptx` then name the source line behind it,
// as the front end's do. Changes `messages`.
void ptx_lines_relocate_messages(char *messages, const char *ptx, struct buffer *into);
