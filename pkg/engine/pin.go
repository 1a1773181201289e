package engine

import "errors"

// checkLocked refuses a fresh build on a machine for which the lock file has no entry.
func (s *session) checkLocked(*view) error { return errors.New("--locked is not available yet") }
