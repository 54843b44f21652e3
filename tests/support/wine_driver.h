// The simulator's DLLs as an ordinary install on a test's Windows machine (support/wine.h).
#pragma once

// Cards, as GPUVET_SIM_CARD describes them.
#define WINE_RTX_2060 "NVIDIA GeForce RTX 2060,7.5,1f08,30,192,6144"
#define WINE_RTX_4060_LAPTOP "NVIDIA GeForce RTX 4060 Laptop GPU,8.9,28e0,24,128,8188"

// Puts nvcuda.dll and nvml.dll in System32. They answer, and their version resources read, as driver
// `version` ("560.94") for CUDA `cuda` ("12.6"), under WDDM unless GPUVET_SIM_TCC is set. A NULL `card`
// leaves the simulator's own, which alone is fit for running kernels.
void wine_install_driver(const char *card, const char *version, const char *cuda);
// Puts the simulator's CUDA Runtime, cuBLAS and cuDNN for CUDA "11.8", "12.8" or "13.0" in a Windows folder.
// They need the driver above.
void wine_install_libraries(const char *folder, const char *cuda);
