package freshness

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

const (
	// settleTime is the pause that ends a save. An editor saves in several steps, and git changes many files in turn.
	settleTime = 100 * time.Millisecond
	// pollTime is the longest wait for a change that sends no event: on a network disk, in a new folder, or past the
	// system's limit on watches.
	pollTime = 2 * time.Second
)

// AwaitChange waits until the files differ from a snapshot, and returns the changes. For a file that isUnbuilt, being
// saved again is enough.
//
// Events only say when to look. The fingerprint decides, so a file that no build depends on ends no wait.
func AwaitChange(
	ctx context.Context, since *fingerprint.Snapshot, isUnbuilt func(path string) bool,
) ([]fingerprint.Change, error) {
	events, stop := watchFolders(since)
	defer stop()
	for cache := since; ; {
		began := time.Now()
		now, err := fingerprint.Take(ctx, since.Spec(), cache)
		if err != nil {
			return nil, err
		}
		saved := lists.Filter(now.Touched(since), func(c fingerprint.Change) bool { return isUnbuilt(c.Path) })
		if changes := append(now.Changes(since), saved...); len(changes) > 0 {
			return changes, nil
		}
		cache = now
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-events:
			settle(events)
		// Polling a huge tree may take a twentieth of the time.
		case <-time.After(max(pollTime, 20*time.Since(began))):
		}
	}
}

// watchFolders watches each folder that holds one of a snapshot's files. A watch on the file itself would be lost when
// an editor saves by renaming. The channel is nil if the system gives no events.
func watchFolders(snapshot *fingerprint.Snapshot) (events <-chan fsnotify.Event, stop func()) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, func() {}
	}
	go func() {
		for range watcher.Errors { // polling finds what an overflow has lost
		}
	}()
	watched := map[string]bool{}
	for _, file := range snapshot.Changes(nil) {
		if dir := filepath.Dir(file.Path); !watched[dir] {
			watched[dir] = true
			_ = watcher.Add(dir)
		}
	}
	return watcher.Events, func() { watcher.Close() }
}

// settle waits for a pause in the events. It gives up after a second, since a log that is being written never pauses.
func settle(events <-chan fsnotify.Event) {
	limit := time.After(time.Second)
	for {
		select {
		case <-events:
		case <-time.After(settleTime):
			return
		case <-limit:
			return
		}
	}
}
