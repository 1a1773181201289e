description: WSL 2, on top of the distro's profile
match: {platform: wsl}
search:
  # Windows adds its own PATH, where each look is slow and every program is for the wrong system.
  skip_path: ["/mnt/[a-z]"]
install:
  # The driver belongs to Windows, and a distro's packages may bring Linux's.
  packages: {cuda: null, cuda-library: null, hip: null}
  advice:
    cuda: install the cuda-toolkit package from NVIDIA's repository for WSL, and no Linux driver
    hip: install AMD's ROCm packages for WSL with librocdxg, and the Windows driver that they ask for
