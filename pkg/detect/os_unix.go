//go:build unix

package detect

func windowsRelease() string { return "" }
