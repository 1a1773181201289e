package fingerprint

import "time"

// stamp is the stat data that stands in for a file's content. Times are in Unix nanoseconds.
// The device is left out because its number can change at a reboot.
type stamp struct {
	size, mtime, ctime int64
	inode              uint64
}

// status is the answer to a stat.
type status struct {
	stamp      stamp
	kind       kind
	executable bool
}

const (
	// fineTick outlasts a tick of the clock that Linux and Windows stamp files with.
	fineTick = 50 * time.Millisecond
	// coarseTick outlasts a tick of FAT, the coarsest file system.
	coarseTick = 2*time.Second + fineTick
	// maxSkew is how far a file server's clock may run ahead. A later time was set, not stamped.
	maxSkew = 10 * time.Minute
)

// settled reports whether every write after now must change the stamp.
// A write within the same tick as the last one leaves the times as they are.
func (s stamp) settled(now time.Time) bool {
	for _, t := range [...]int64{s.mtime, s.ctime} {
		tick := fineTick
		if coarse(t) {
			tick = coarseTick
		}
		if t > now.Add(-tick).UnixNano() && t < now.Add(maxSkew).UnixNano() {
			return false
		}
	}
	return true
}

// coarse reports whether a time is so round that the file system must have rounded it.
func coarse(t int64) bool { return t%int64(10*time.Millisecond) == 0 }
