package detect

import "golang.org/x/sys/windows"

// windowsRelease is "10" or "11". It leaves out the build number, which every update changes.
func windowsRelease() string {
	// Windows 11 still calls itself 10.0.
	const firstBuildOf11 = 22000
	if windows.RtlGetVersion().BuildNumber >= firstBuildOf11 {
		return "11"
	}
	return "10"
}
