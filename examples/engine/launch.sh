#!/bin/sh
exec gpusetup run -C "$(dirname "$0")" -- "$@"
