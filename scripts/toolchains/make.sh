# What a Makefile, and the wrapper script, download with.
debian curl
# A Make whose dry run reads differently from Debian's 4.3.
conda make-4.4 make=4.4
