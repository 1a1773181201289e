description: NixOS, from inside a shell that provides the SDK
extends: generic
match: {os: nixos}
search:
  compiler_dirs: [/run/current-system/sw/bin]
  tool_dirs: [/run/current-system/sw/bin]
install:
  # Nothing is installed for good here, so there is no command to run.
  advice:
    cuda: add cudaPackages.cudatoolkit to your Nix shell
    cuda-library: add cudaPackages.cudatoolkit to your Nix shell
    hip: add rocmPackages.clr to your Nix shell
    rocm-device-libs: add rocmPackages.rocm-device-libs to your Nix shell
    hip-library: add rocmPackages.{name} to your Nix shell
    cmake: add cmake to your Nix shell
    ninja: add ninja to your Nix shell
    make: add gnumake to your Nix shell
    g++: add gcc to your Nix shell
    g++-N: add gcc{n} to your Nix shell
    libstdc++-N: add gcc{n} to your Nix shell
