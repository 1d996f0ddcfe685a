// The executor's side of the modelled cost.
#pragma once

#include "judge/boxed/service/service.h"

// CONTROL_METER.
MUST_USE bool metering_begin(struct session *session, struct control_exchange *exchange,
                             struct error *err);
