# A Make whose dry run reads differently from Debian's 4.3.
conda make-4.4 make=4.4
