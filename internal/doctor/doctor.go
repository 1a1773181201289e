// Package doctor examines what gpusetup did not make: a machine, a CMake build folder or a log.
package doctor
