/* pimgc {
  "summary": "Replays a GarCoSim trace, and then collects the whole heap",
  "input": "trace",
  "options": {"file": {"path": true, "doc": "A trace, plain or gzipped"}}
} */
#pragma once

#include "workloads/mutators/common/replayer.hpp"
