# The made-up machines. Each one's tree, its row in profiles.tsv and its GPUs all follow from its entry here.

if(WIN32)
  set(sim_driver 580.88)
  set(sim_old_driver 472.12)
else()
  set(sim_driver 580.65.06)
  set(sim_old_driver 470.256.02)
endif()
set(sim_driver_cuda 13000)

# The PCI device ids lie in their generation's range, and belong to no real card.
sim_gpu(a NAME "Simulated GPU A" CAPABILITY 8.9 BUS 01 PCI_ID 0x26ff)
sim_gpu(b NAME "Simulated GPU B" CAPABILITY 8.9 BUS 41 PCI_ID 0x26fe)
sim_gpu(ampere NAME "Simulated GPU M" CAPABILITY 8.6 BUS 01 PCI_ID 0x25ff)
sim_gpu(old NAME "Simulated GPU T" CAPABILITY 7.5 BUS 01 PCI_ID 0x1eff)
foreach(bus 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96)
  sim_gpu(on_${bus} NAME "Simulated GPU B" CAPABILITY 8.9 BUS ${bus} PCI_ID 0x26fe)
  list(PREPEND sixteen_gpus on_${bus})
endforeach()

sim_toolkit(11.1 RELEASE 11.1.1 RUNTIME 11.1.74 CUBLAS 11.3.0.106 CUDNN 8.0.5)
sim_toolkit(11.8 RELEASE 11.8.0 RUNTIME 11.8.89 CUBLAS 11.11.3.6 CUDNN 8.9.7)
sim_toolkit(12.8 RELEASE 12.8.1 RUNTIME 12.8.90 CUBLAS 12.8.4.1 CUDNN 9.10.2)
sim_toolkit(13.0 RELEASE 13.0.2 RUNTIME 13.0.96 CUBLAS 13.1.0.3 CUDNN 9.19.0 NO_LEGACY_CONVOLUTION)

# GPUS are in CUDA's order; NVML's is by bus. The first of TOOLKITS is the active one.
sim_profile(default "One GPU, with CUDA 12.8 and cuDNN 9" GPUS a TOOLKITS 12.8)
sim_profile(two-gpus "Two GPUs, which CUDA and NVML number differently" GPUS b a TOOLKITS 12.8)
sim_profile(sixteen-gpus "Sixteen GPUs, which CUDA and NVML number in opposite order" GPUS ${sixteen_gpus} TOOLKITS 12.8)
sim_profile(quiet-nvml "One GPU, about which NVML answers almost nothing" GPUS a TOOLKITS 12.8 QUIET_NVML)
sim_profile(two-toolkits "CUDA 12.8 (active) and 13.0, each with its own cuDNN 9" GPUS a TOOLKITS 12.8 13.0)
sim_profile(cuda11 "An older GPU, with CUDA 11.8 and cuDNN 8.9" GPUS old TOOLKITS 11.8)
sim_profile(cuda11-early "CUDA 11.1 and cuDNN 8.0, which knows no BF16" GPUS ampere TOOLKITS 11.1)
sim_profile(no-cudnn "One GPU, with CUDA 12.8 and no cuDNN" GPUS a TOOLKITS 12.8 NO_CUDNN)
