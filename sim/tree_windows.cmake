# Turns each profile into the system drive of a made-up Windows machine.
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(CMAKE_SHARED_LIBRARY_PREFIX_C "")
set(sim_platform win32)
set(sim_usual_model WDDM)
set(sim_core_link_options LINKER:--export-all-symbols)
set(sim_cublas_lt_file cublasLt64_MAJOR.dll)
set(sim_keep_cublas_lt LINKER:--undefined=cublasLtMatmul)
# The Linux build checks the formats, and has a use for hidden symbols and these conversions' warnings.
add_compile_options(-Wno-attributes -Wno-format -Wno-float-conversion)
add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
add_link_options(-static-libgcc -s)
# The kernels use nothing of C++'s library, with which CMake would bring in mingw's DLLs.
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")

# Gives it NVIDIA's file name, and a version resource that counts as NVIDIA's does.
function(sim_name_library target name version soversion)
  string(REPLACE . "" suffix "64_${soversion}")
  string(REPLACE . ";" parts ${version})
  list(SUBLIST parts 0 3 parts)
  string(REPLACE ";" "" digits "${parts}")
  string(REGEX REPLACE "^(.)(.*)" "1\\1,\\2" driver_digits ${digits})
  if(name STREQUAL "cuda")
    set(file nvcuda)
    set(numbers 32,0,${driver_digits})
  elseif(name STREQUAL nvidia-ml)
    set(file nvml)
    set(numbers 8,17,${driver_digits})
  elseif(name STREQUAL cudart)
    set(numbers 6,14,11,${cuda})
  elseif(name MATCHES ^cublas)
    set(numbers 6,14,11,${digits})
  else()
    string(REPLACE . , numbers ${version}.0)
  endif()
  if(NOT file)
    set(file ${name}${suffix})
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} RUNTIME_OUTPUT_DIRECTORY ${group}
                                             ARCHIVE_OUTPUT_DIRECTORY ${group})
  # The real ones have none.
  if(NOT name MATCHES "^cudnn_(graph|heuristic)$")
    gpuvet_version_resource(${target} ${file}.dll "Simulated ${name}, Version ${version}" ${numbers})
  endif()
endfunction()

# The functions below work in the folder `root`, for the profile `profile`.

function(sim_install group folder)
  file(MAKE_DIRECTORY "${folder}")
  get_property(targets GLOBAL PROPERTY sim_group_${group})
  foreach(target IN LISTS targets)
    get_target_property(name ${target} OUTPUT_NAME)
    list(APPEND copies "${folder}/${name}.dll")
  endforeach()
  sim_copy_libraries()
endfunction()

# A DLL cannot say where its imports lie, so the core is installed with the driver.
set_property(GLOBAL APPEND PROPERTY sim_group_driver gpuvet_sim)

# Appends to `variables` and `registry` what the installer of `toolkit` leaves, and sets `path` to its folders.
macro(sim_install_toolkit toolkit)
  set(home "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v${toolkit}")
  string(REPLACE / "\\" windows_home "{root}/${home}")
  set(libraries bin)
  set(path "%CUDA_PATH%\\bin")
  if(${toolkit} VERSION_GREATER_EQUAL 13)
    set(libraries bin/x64)
    set(path "%CUDA_PATH%\\bin\\x64;${path}")
  endif()
  sim_write_version_file("${root}/${home}" ${toolkit})
  sim_install(cuda-${toolkit} "${root}/${home}/${libraries}")
  if(NOT profile_${profile}_NO_CUDNN)
    sim_install(cudnn-${toolkit} "${root}/${home}/${libraries}")
  endif()
  string(REPLACE . _ number ${toolkit})
  string(APPEND variables "CUDA_PATH_V${number}=${windows_home}\n")
  string(APPEND registry "[HKLM\\SOFTWARE\\NVIDIA Corporation\\GPU Computing Toolkit\\CUDA\\v${toolkit}]\n"
                         "InstallDir=${windows_home}\n")
endmacro()

# Defines the target sim_profile_PROFILE.
function(sim_lay_out profile)
  set(root "${sim_output}/profiles/${profile}")
  # What an earlier description left behind would be part of the machine.
  file(REMOVE_RECURSE "${root}")
  sim_install(driver "${root}/Windows/System32")
  # The active one is installed last.
  set(toolkits ${profile_${profile}_TOOLKITS})
  list(REVERSE toolkits)
  foreach(toolkit IN LISTS toolkits)
    sim_install_toolkit(${toolkit})
  endforeach()
  string(REPLACE %CUDA_PATH% "${windows_home}" path "{root}\\Windows\\System32;${path}")
  string(APPEND variables "CUDA_PATH=${windows_home}\nPATH=${path}\n")
  file(WRITE "${root}/environment" "${variables}GPUVET_SIM_PROFILE=${profile}\n")
  file(WRITE "${root}/registry" "${registry}"
       "[HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment]\n${variables}")
  add_custom_target(sim_profile_${profile} DEPENDS ${installed})
endfunction()
