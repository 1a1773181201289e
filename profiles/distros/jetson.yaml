description: NVIDIA Jetson, on top of the distro's profile
match: {platform: jetson}
install:
  # JetPack fixes the toolkit's release, and the distro's own package does not run on these GPUs.
  packages: {cuda: null, cuda-library: null}
  advice:
    cuda: sudo apt install nvidia-jetpack
    cuda-library: sudo apt install nvidia-jetpack
