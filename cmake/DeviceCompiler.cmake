# Finds the clang that compiles GPU kernels, and works out which GPUs to build for. CXXFLAGS never reach it.
set(clang_names "")
foreach(version RANGE 30 15 -1)
    list(APPEND clang_names clang++-${version})
endforeach()
find_program(ANYBLAS_CLANG NAMES ${clang_names} clang++ REQUIRED DOC "clang 15 or later, for GPU kernels")
find_program(ANYBLAS_PTXAS ptxas DOC "Optional: spares NVIDIA's driver from compiling PTX at first use")

# Before clang 20, grid_constant is ignored and the kernels that read tensor maps in place would fault.
execute_process(
    COMMAND ${ANYBLAS_CLANG} -x cuda --cuda-device-only --cuda-gpu-arch=sm_90a --cuda-feature=+ptx83 -nocudainc
            -nocudalib -O2 -S -o - ${CMAKE_CURRENT_LIST_DIR}/grid_constant_probe.cu
    OUTPUT_VARIABLE probe_ptx ERROR_QUIET)
if(probe_ptx MATCHES "cvta\\.param" AND NOT probe_ptx MATCHES "__local_depot")
    set(clang_has_hopper_features ON)
endif()

# The AMD targets that both we and this clang know. Generic targets are left out: ROCm 6.3 refuses their code.
execute_process(COMMAND ${ANYBLAS_CLANG} --target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus
                OUTPUT_VARIABLE cpus ERROR_VARIABLE cpus)
string(REGEX MATCHALL "gfx(80[35]|810|9[0-9][0-9a-f]|1[0-9][0-9][0-9])" known_amd_targets "${cpus}")
list(REMOVE_DUPLICATES known_amd_targets)

function(detect_gpus result)
    set(found "")
    file(GLOB nodes /sys/class/kfd/kfd/topology/nodes/*/properties)
    foreach(node IN LISTS nodes)
        # 90010 is gfx90a: a decimal major, then minor and stepping, which names spell in hexadecimal.
        file(STRINGS ${node} line REGEX "^gfx_target_version [1-9]")
        if(line MATCHES "([0-9]+)([0-9][0-9])([0-9][0-9])$")
            set(major ${CMAKE_MATCH_1})
            math(EXPR rest "256 + (1${CMAKE_MATCH_2} - 100) * 16 + 1${CMAKE_MATCH_3} - 100" OUTPUT_FORMAT HEXADECIMAL)
            string(SUBSTRING ${rest} 3 2 rest)
            if(gfx${major}${rest} IN_LIST known_amd_targets)
                list(APPEND found gfx${major}${rest})
            endif()
        endif()
    endforeach()
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
        string(REPLACE "." "" capabilities "${capabilities}")
        string(REGEX MATCHALL "[0-9]+" capabilities "${capabilities}")
        list(TRANSFORM capabilities PREPEND sm_)
        list(APPEND found ${capabilities})
    endif()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

set(gpu_targets ${ANYBLAS_TARGETS})
if(NOT gpu_targets)
    detect_gpus(gpu_targets)
elseif(gpu_targets STREQUAL "all")
    set(gpu_targets ${known_amd_targets} sm_90)
endif()
list(REMOVE_ITEM gpu_targets none)
list(TRANSFORM gpu_targets REPLACE ":.*" "")  # one code object serves every xnack and sramecc setting
list(REMOVE_DUPLICATES gpu_targets)
foreach(target IN LISTS gpu_targets)
    if(NOT target IN_LIST known_amd_targets AND NOT target MATCHES "^sm_[0-9]+$")
        list(JOIN known_amd_targets " " known)
        message(FATAL_ERROR "Unknown target '${target}'. Use all, none, sm_NN, or what ${ANYBLAS_CLANG} knows: ${known}")
    endif()
endforeach()
message(STATUS "anyBLAS GPU catalogs: [${gpu_targets}]; other GPUs get the generic kernels")
if(sm_90 IN_LIST gpu_targets AND NOT clang_has_hopper_features)
    message(WARNING "${ANYBLAS_CLANG} ignores grid_constant, so sm_90 is built without its tensor "
                    "core kernels. clang 22 builds them.")
endif()
