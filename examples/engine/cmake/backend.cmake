option(ENGINE_CUDA "Run on NVIDIA GPUs" OFF)
option(ENGINE_HIP "Run on AMD GPUs" OFF)

if(ENGINE_CUDA AND ENGINE_HIP)
  message(FATAL_ERROR "Choose one of ENGINE_CUDA and ENGINE_HIP")
elseif(ENGINE_CUDA)
  set(ENGINE_LANGUAGE CUDA)
elseif(ENGINE_HIP)
  set(ENGINE_LANGUAGE HIP)
else()
  set(ENGINE_LANGUAGE CXX)
endif()

enable_language(${ENGINE_LANGUAGE})
set(CMAKE_${ENGINE_LANGUAGE}_STANDARD 17)

function(compile_for_backend)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ${ENGINE_LANGUAGE})
endfunction()
