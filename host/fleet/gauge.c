#include "fleet/gauge.h"

// A library's speed also depends on what its search found, and a sustained rate on the cooling. `check` takes
// three short samples with all GPUs at work, and the link is shared with the rest of the host.
#define STEADY 0.10
#define LOOSE 0.15
#define ROUGH 0.25

const Gauge gauges[] = {
    {"bandwidth.device.copy", "bandwidth", STEADY, GAUGE_CARD},
    {"bandwidth.device.read", "bandwidth", STEADY, GAUGE_CARD},
    {"bandwidth.device.write", "bandwidth", STEADY, GAUGE_CARD},
    {"bandwidth.device.triad", "bandwidth", STEADY, GAUGE_CARD},
    {"bandwidth.host.to_device", "bandwidth", ROUGH, GAUGE_LINK},
    {"bandwidth.host.from_device", "bandwidth", ROUGH, GAUGE_LINK},
    {"throughput.fma.fp32", "throughput", STEADY, GAUGE_CARD},
    {"throughput.fma.fp64", "throughput", STEADY, GAUGE_CARD},
    {"throughput.mma", "throughput", STEADY, GAUGE_CARD},
    {"throughput.gemm.fp32", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.gemm.fp64", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.gemm.fp16", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.gemm.bf16", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.gemm.tf32", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.gemm.fp8", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.gemm.int8", "throughput", LOOSE, GAUGE_CUBLAS},
    {"throughput.conv.fp32", "throughput", LOOSE, GAUGE_CUDNN},
    {"throughput.conv.fp16", "throughput", LOOSE, GAUGE_CUDNN},
    {"throughput.conv.bf16", "throughput", LOOSE, GAUGE_CUDNN},
    {"throughput.conv.tf32", "throughput", LOOSE, GAUGE_CUDNN},
    {"kernel.copy", "device_to_device", ROUGH, GAUGE_CARD},
    {"cublas.gemm", "fp32", ROUGH, GAUGE_CUBLAS},
    {"cublas.gemm", "fp16", ROUGH, GAUGE_CUBLAS},
    {"cudnn.conv", "fp32_forward", ROUGH, GAUGE_CUDNN},
    {"cudnn.conv", "fp16_forward", ROUGH, GAUGE_CUDNN},
    {"burn.memory", "read", STEADY, GAUGE_CARD},
    {"burn.memory", "write", STEADY, GAUGE_CARD},
    {"burn.gemm", "fp16_random_rate", LOOSE, GAUGE_CUBLAS},
    {"burn.heat", "rate", LOOSE, GAUGE_CARD},
};
