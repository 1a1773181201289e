# Parts of fixes that depend on how the log's build is driven. A rule uses one as {{template "NAME" .}}.
advice:
  name-archs: >-
    {{if and .torch_extension .amd}}set PYTORCH_ROCM_ARCH to
    {{- else if .torch_extension}}set TORCH_CUDA_ARCH_LIST, and any -gencode in setup.py, to
    {{- else if and .cmake_build .amd}}set GPU_TARGETS and CMAKE_HIP_ARCHITECTURES{{if .pip}} in CMAKE_ARGS{{end}} to
    {{- else if .cmake_build}}set CMAKE_CUDA_ARCHITECTURES{{if .pip}} in CMAKE_ARGS{{end}}, or the project's own option for it, to
    {{- else if and .make_build .amd}}change the Makefile's --offload-arch flags to
    {{- else if .make_build}}change the Makefile's -gencode or -arch flags to
    {{- else}}set the build's list of architectures to{{end}} the GPUs that you have
  name-host: >-
    {{if .cmake_build}}CMAKE_CUDA_HOST_COMPILER{{if .pip}}, or CUDAHOSTCXX under pip{{end}}
    {{- else if .torch_extension}}the variables CC and CXX
    {{- else if .make_build}}-ccbin in the Makefile, or NVCC_CCBIN
    {{- else}}CMAKE_CUDA_HOST_COMPILER, or -ccbin{{end}}
  name-nvcc: >-
    {{if .cmake_build}}set {{if .pip}}CUDACXX{{else}}CMAKE_CUDA_COMPILER{{end}} to its nvcc, in a clean build directory
    {{- else if .torch_extension}}set CUDA_HOME to it
    {{- else if .make_build}}correct the Makefile's path to nvcc
    {{- else}}name it in CUDA_HOME or CUDACXX{{end}}
  in-flags: >-
    {{if and .make_build (not .cmake_build)}}in the Makefile's flags
    {{- else if and .torch_extension (not .cmake_build)}}in extra_compile_args in setup.py
    {{- else if .cmake_build}}in CMAKE_CXX_FLAGS and CMAKE_{{if .amd}}HIP{{else}}CUDA{{end}}_FLAGS{{if .pip}} (through CMAKE_ARGS){{end}}
    {{- else}}in the compiler's flags{{end}}
  header: "{{if .c}}{{slice (header .scope .name) 1}}.h{{else}}{{header .scope .name}}{{end}}"
  library-path: "{{if .windows}}PATH{{else}}LD_LIBRARY_PATH{{end}}"
  # What to do about a program that does not suit this machine.
  other-build: >-
    {{if .python}}install a wheel that was built for this machine, or build it from source with pip's --no-binary and --no-cache-dir
    {{- else}}get a build for this machine, or build it here from source{{end}}
  rebuild-extension: >-
    install the wheel that was built for the installed PyTorch and its {{if .amd}}ROCm{{else}}CUDA{{end}}, or the PyTorch that this wheel
    needs; or rebuild it with `pip install --no-build-isolation --no-cache-dir --force-reinstall --no-deps`
  one-installation: >-
    {{if .conda}}give the conda environment the versions of these libraries that belong together, and the compiler too; or deactivate conda
    {{- else if .python}}make the versions of the pip packages and the system's libraries agree, or take the system's copy off {{if .windows}}PATH{{else}}LD_LIBRARY_PATH{{end}}
    {{- else}}remove the other version or take it off the search paths, and build again in a clean directory{{end}}
