#ifndef PIMGC_DPU_LOG_H
#define PIMGC_DPU_LOG_H

#include "dpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What the DPU's `printf` wrote.
dpu_error_t dpulog_read_for_dpu(struct dpu_t* dpu, FILE* stream);

#ifdef __cplusplus
}
#endif

#endif
