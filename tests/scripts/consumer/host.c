// A host program as it would be written for the SDK.
#include <dpu.h>
#include <dpu_log.h>

int main(int count, char** arguments) {
  struct dpu_set_t set;
  struct dpu_set_t dpu;
  uint32_t dpus = 0;
  uint32_t sum = 0;
  DPU_ASSERT(dpu_alloc(70, NULL, &set));
  DPU_ASSERT(dpu_load(set, arguments[count - 1], NULL));
  DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
  DPU_FOREACH(set, dpu) {
    uint32_t answer = 0;
    DPU_ASSERT(dpu_copy_from(dpu, "answer", 0, &answer, sizeof answer));
    sum += answer;
  }
  DPU_ASSERT(dpu_get_nr_dpus(set, &dpus));
  printf("%u DPUs gave %u\n", dpus, sum);
  return dpu_free(set);
}
