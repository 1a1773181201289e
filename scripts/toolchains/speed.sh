# The oldest and newest ccache, sccache, and a store for them to share.
debian ccache
conda caches ccache sccache redis-server
# Ninja has scheduled in another way since 1.12.
conda ninja-new ninja
