package builder

import (
	"os"
	"path/filepath"
)

// phaseLog writes a tool's output to a file, and turns it into events.
type phaseLog struct {
	lineEvents
	path    string
	file    *os.File
	written int
	censor  censor
	// failed is the first error in writing the file. The tool is left to go on, and to meet a full disk itself.
	failed error
}

func (b *Builder) openLog(phase string) (*phaseLog, error) {
	path := logFile(b.Planner.WorkDir(), phase)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	return &phaseLog{lineEvents: lineEvents{progress: b.Progress, timeLeft: b.timeLeft}, path: path, file: file, censor: censor{secrets: b.cache.request.Store.Secrets()}}, err
}

func (l *phaseLog) Write(data []byte) (int, error) {
	l.put(l.censor.pass(data))
	return len(data), nil
}

func (l *phaseLog) put(data []byte) {
	if _, err := l.file.Write(data); l.failed == nil {
		l.failed = err
	}
	l.written += len(data)
	_, _ = l.lineEvents.Write(data)
}

func (l *phaseLog) Close() {
	l.put(l.censor.held)
	l.flush()
	l.file.Close()
}
