#pragma once

// What a workload's `load` needs: InputFile, and the readers of .npy and CSV files.

#include "warpgauge/bench/formats/columns.hpp"
#include "warpgauge/bench/formats/npy.hpp"
#include "warpgauge/bench/input_file.hpp"
