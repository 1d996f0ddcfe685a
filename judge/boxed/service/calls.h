// What the executor does for each relay call. wire.h says which members each one reads.
#pragma once

#include "judge/boxed/service/session.h"

typedef cudaError_t call_handler(struct session *session, const struct relay_request *request,
                                 struct relay_answer *answer);

// calls_memory.c
call_handler call_memory_info, call_allocate, call_free, call_copy, call_upload, call_download,
    call_fill, call_variable_find, call_variable_share;

// calls_kernel.c
call_handler call_kernel_find, call_kernel_get, call_kernel_set, call_occupancy, call_clusters,
    call_launch;
// Undoes what the last round set on the kernels.
void kernels_begin_round(struct session *session);
void kernels_forget(struct session *session);

// modules.c
call_handler call_question;
// Gives every variable its first value again.
void modules_reset(struct session *session);
MUST_USE bool modules_find_kernel(struct session *session, const char *name,
                                  struct device_kernel *kernel);
// Sets the address and the bytes.
MUST_USE bool modules_find_variable(struct session *session, const char *name,
                                    struct region *variable);

// calls_device.c
call_handler call_limit_get, call_limit_set, call_texture_create, call_tensor_map, call_blas;
void textures_forget(struct session *session);

// calls_stream.c
call_handler call_synchronize, call_stream_create, call_stream_describe, call_stream_destroy,
    call_stream_synchronize, call_stream_query, call_stream_wait, call_event_create,
    call_event_destroy, call_event_record, call_event_synchronize, call_event_query,
    call_event_elapsed;
// The lane of the request's stream. Refuses a handle that names none.
MUST_USE cudaError_t lane_of_request(struct session *session, const struct relay_request *request,
                                     int *lane);
// A sync as the program asks for it, which is observed wherever it has managed or pinned memory.
void lanes_synchronize(struct session *session, uint32_t lanes);
