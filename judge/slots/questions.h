// Answers what a Triton submission's runner asks during a call. The executor passes each question
// on, and loads the modules that come with the answer. A question is hostile input.
#pragma once

#include "judge/slots/call.h"

// `fd` holds the question. It may decide the outcome, in which case the executor gets no answer.
// It may take long to compile a kernel, which the outcome's `compiles` then counts.
MUST_USE bool questions_answer(struct service *service, const struct call *call, int fd,
                               struct call_outcome *outcome, struct error *err);
