# An old clangd and a newer one, which read GPU sources differently.
debian clangd-16 clangd-19
