// Refuses settings that would lock everybody out, or send a secret in the clear.
#pragma once

#include "server/settings.h"

// Fails with ERROR_INVALID, naming the setting and never its value.
MUST_USE bool settings_check(const struct server_settings *settings, struct error *err);
