// Holds a stream still while work is enqueued behind it.
//
// Some driver calls wait for the device, and behind a closed gate would wait for ever. So a
// watchdog opens a gate that has been closed for GATE_PATIENCE_MS. The round's time is then only
// longer than it might have been.
#pragma once

#include "judge/boxed/device/device.h"

#define GATE_PATIENCE_MS 10

struct gate;

// It lasts as long as the process, with its watchdog thread.
MUST_USE bool gate_new(struct device *device, struct gate **gate, struct error *err);
void gate_close(struct gate *gate, struct device_stream *stream);
// Harmless where it is open.
void gate_open(struct gate *gate);
