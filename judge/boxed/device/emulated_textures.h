// Texture objects on the emulator back end.
#pragma once

#include <driver_types.h>

#include "emulator/texture.h"
#include "judge/wire/views.h"

// Refuses what a GPU of compute capability 9.0 would. The view may be hostile.
cudaError_t texture_of_view(const struct texture_view *view, struct emulator_texture *texture);
