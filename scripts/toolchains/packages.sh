# What builds, reads and uses the packages.
debian python3-venv python3-wheel zip rpm mandoc bash-completion zsh fish systemd
