// Keeps what a site, a submission or a package says from steering the terminal.
#pragma once

// Replaces `stdout` and `stderr` with streams that pass all their text through text_printable, so
// that no command need think of it. What must arrive byte for byte is written to the descriptor.
void output_filter_streams(void);
