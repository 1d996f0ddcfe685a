// Advice for errors that people meet when they follow older CUDA material, or paste from a page.
#pragma once

// What to write instead, or NULL where we know nothing about the compiler's `message`.
const char *fix_for_message(const char *message);
