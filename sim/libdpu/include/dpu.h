// The UPMEM SDK's host API, on pimgc's model. Names, numbers and layouts agree with the SDK's BSD-3
// headers of version 2023.2, so these also serve to call the real library.
#ifndef PIMGC_DPU_H
#define PIMGC_DPU_H

// NOLINTBEGIN: this is C, and the SDK chose the names.
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The errors that this library gives: name, number and meaning.
#define PIMGC_DPU_ERRORS(X)                                                    \
  X(INTERNAL, 1, "internal error")                                             \
  X(SYSTEM, 2, "system error")                                                 \
  X(DRIVER, 3, "driver error")                                                 \
  X(ALLOCATION, 4, "not that many DPUs are free")                              \
  X(INVALID_DPU_SET, 5, "the wrong kind of set")                               \
  X(INVALID_WRAM_ACCESS, 8, "a WRAM transfer is misaligned or out of range")   \
  X(INVALID_IRAM_ACCESS, 9, "IRAM cannot be reached in this way")              \
  X(INVALID_MRAM_ACCESS, 10, "an MRAM transfer is misaligned or out of range") \
  X(INVALID_SYMBOL_ACCESS, 11, "a transfer overruns its symbol")               \
  X(MRAM_BUSY, 12, "MRAM is busy")                                             \
  X(TRANSFER_ALREADY_SET, 13, "a buffer was already prepared")                 \
  X(NO_PROGRAM_LOADED, 14, "no program is loaded")                             \
  X(DIFFERENT_DPU_PROGRAMS, 15, "the DPUs hold different programs")            \
  X(DPU_ALREADY_RUNNING, 18, "the DPU is running")                             \
  X(INVALID_MEMORY_TRANSFER, 19, "no such direction of transfer")              \
  X(INVALID_LAUNCH_POLICY, 20, "no such launch policy")                        \
  X(DPU_FAULT, 21, "a DPU faulted")                                            \
  X(ELF_INVALID_FILE, 22, "not a DPU executable that fits")                    \
  X(ELF_NO_SUCH_FILE, 23, "the executable cannot be read")                     \
  X(TIMEOUT, 25, "timeout")                                                    \
  X(INVALID_PROFILE, 26, "the profile or PIMGC_CONFIG is wrong")               \
  X(UNKNOWN_SYMBOL, 27, "the host can see no such symbol")                     \
  X(LOG_FORMAT, 28, "the log is damaged")                                      \
  X(LOG_CONTEXT_MISSING, 29, "the program has no log")                         \
  X(LOG_BUFFER_TOO_SMALL, 30, "the log overflowed")                            \
  X(NONBLOCKING_SYNC_CALLBACK, 35, "a synchronous callback must block")        \
  X(TOO_MANY_TASKLETS, 36, "the program needs more tasklets than the DPU has")

#define PIMGC_DPU_ENUMERATOR(name, number, meaning) DPU_ERR_##name = number,
typedef enum dpu_error_t {
  DPU_OK,
  PIMGC_DPU_ERRORS(PIMGC_DPU_ENUMERATOR)
  /// Added to the error of an asynchronous job.
  DPU_ERR_ASYNC_JOBS = 1U << 31
} dpu_error_t;

typedef enum { DPU_ASYNCHRONOUS, DPU_SYNCHRONOUS } dpu_launch_policy_t;
typedef enum { DPU_XFER_TO_DPU, DPU_XFER_FROM_DPU } dpu_xfer_t;
typedef enum { DPU_SET_RANKS, DPU_SET_DPU } dpu_set_kind_t;

typedef uint32_t dpu_xfer_flags_t;
enum { DPU_XFER_DEFAULT = 0, DPU_XFER_NO_RESET = 1, DPU_XFER_ASYNC = 2 };
typedef uint32_t dpu_callback_flags_t;
enum {
  DPU_CALLBACK_DEFAULT = 0,
  DPU_CALLBACK_ASYNC = 1,
  DPU_CALLBACK_NONBLOCKING = 2,
  DPU_CALLBACK_SINGLE_CALL = 4
};

#define DPU_ALLOCATE_ALL UINT_MAX
#define DPU_MRAM_HEAP_POINTER_NAME "__sys_used_mram_end"

struct dpu_t;
struct dpu_rank_t;
struct dpu_program_t;

struct dpu_rank_list_t {
  uint32_t nr_ranks;
  struct dpu_rank_t** ranks;
};

struct dpu_set_t {
  dpu_set_kind_t kind;
  union {
    struct dpu_rank_list_t list;
    struct dpu_t* dpu;
  };
};

/// The address is the ELF's.
struct dpu_symbol_t {
  uint32_t address;
  uint32_t size;
};

struct dpu_set_rank_iterator_t {
  struct dpu_set_t* set;
  uint32_t count;
  uint32_t next_idx;
  bool has_next;
  struct dpu_set_t next;
};

struct dpu_set_dpu_iterator_t {
  struct dpu_set_rank_iterator_t rank_iterator;
  uint32_t count;
  uint32_t next_idx;
  bool has_next;
  struct dpu_set_t next;
};

const char* dpu_error_to_string(dpu_error_t error);

dpu_error_t dpu_alloc(uint32_t dpus, const char* profile, struct dpu_set_t* set);
dpu_error_t dpu_alloc_ranks(uint32_t ranks, const char* profile, struct dpu_set_t* set);
dpu_error_t dpu_free(struct dpu_set_t set);
dpu_error_t dpu_get_nr_ranks(struct dpu_set_t set, uint32_t* ranks);
dpu_error_t dpu_get_nr_dpus(struct dpu_set_t set, uint32_t* dpus);

struct dpu_set_rank_iterator_t dpu_set_rank_iterator_from(struct dpu_set_t* set);
void dpu_set_rank_iterator_next(struct dpu_set_rank_iterator_t* iterator);
struct dpu_set_dpu_iterator_t dpu_set_dpu_iterator_from(struct dpu_set_t* set);
void dpu_set_dpu_iterator_next(struct dpu_set_dpu_iterator_t* iterator);

dpu_error_t dpu_load(struct dpu_set_t set, const char* path, struct dpu_program_t** program);
dpu_error_t dpu_load_from_memory(struct dpu_set_t set, uint8_t* elf, size_t bytes,
                                 struct dpu_program_t** program);
dpu_error_t dpu_get_symbol(struct dpu_program_t* program, const char* name,
                           struct dpu_symbol_t* symbol);

dpu_error_t dpu_launch(struct dpu_set_t set, dpu_launch_policy_t policy);
dpu_error_t dpu_sync(struct dpu_set_t set);
dpu_error_t dpu_status(struct dpu_set_t set, bool* is_done, bool* has_faulted);
dpu_error_t dpu_callback(struct dpu_set_t set,
                         dpu_error_t (*callback)(struct dpu_set_t, uint32_t, void*), void* argument,
                         dpu_callback_flags_t flags);

dpu_error_t dpu_copy_to(struct dpu_set_t set, const char* symbol, uint32_t offset, const void* from,
                        size_t bytes);
dpu_error_t dpu_copy_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                               const void* from, size_t bytes);
dpu_error_t dpu_copy_from(struct dpu_set_t set, const char* symbol, uint32_t offset, void* to,
                          size_t bytes);
dpu_error_t dpu_copy_from_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol, uint32_t offset,
                                 void* to, size_t bytes);
dpu_error_t dpu_broadcast_to(struct dpu_set_t set, const char* symbol, uint32_t offset,
                             const void* from, size_t bytes, dpu_xfer_flags_t flags);
dpu_error_t dpu_broadcast_to_symbol(struct dpu_set_t set, struct dpu_symbol_t symbol,
                                    uint32_t offset, const void* from, size_t bytes,
                                    dpu_xfer_flags_t flags);
dpu_error_t dpu_prepare_xfer(struct dpu_set_t set, void* buffer);
dpu_error_t dpu_push_xfer(struct dpu_set_t set, dpu_xfer_t direction, const char* symbol,
                          uint32_t offset, size_t bytes, dpu_xfer_flags_t flags);
dpu_error_t dpu_push_xfer_symbol(struct dpu_set_t set, dpu_xfer_t direction,
                                 struct dpu_symbol_t symbol, uint32_t offset, size_t bytes,
                                 dpu_xfer_flags_t flags);

dpu_error_t dpu_log_read(struct dpu_set_t set, FILE* stream);

#define DPU_CHECK(call, on_error)                                                           \
  do {                                                                                      \
    const dpu_error_t pimgc_error = (call);                                                 \
    if (pimgc_error != DPU_OK) {                                                            \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, dpu_error_to_string(pimgc_error)); \
      on_error;                                                                             \
    }                                                                                       \
  } while (0)
#define DPU_ASSERT(call) DPU_CHECK(call, exit(EXIT_FAILURE))

#define PIMGC_EACH(kind, set, member, index, ...)                                                \
  for (struct dpu_set_##kind##_iterator_t pimgc_##kind = dpu_set_##kind##_iterator_from(&(set)); \
       (index) = pimgc_##kind.count, (member) = pimgc_##kind.next, pimgc_##kind.has_next;        \
       dpu_set_##kind##_iterator_next(&pimgc_##kind))

/// (set, member) or (set, member, index). With no index, the count is assigned to itself.
#define DPU_FOREACH(...) PIMGC_EACH(dpu, __VA_ARGS__, *&pimgc_dpu.count, )
#define DPU_RANK_FOREACH(...) PIMGC_EACH(rank, __VA_ARGS__, *&pimgc_rank.count, )

#ifdef __cplusplus
}
#endif
// NOLINTEND

#endif
