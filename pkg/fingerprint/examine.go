package fingerprint

import (
	"path/filepath"
	"strings"
)

// examineAll brings a listing's entries up to date. If they are, it returns the same listing.
func (s *scan) examineAll(d dir, l listing) listing {
	batches := l.batches()
	updates := make([][]byte, len(batches))
	s.crew.each(len(batches), func(i int) { updates[i] = s.examineBatch(d, batches[i]) })

	size, changed := 0, false
	for i, update := range updates {
		size += max(len(update), len(batches[i]))
		changed = changed || update != nil
	}
	if !changed {
		return l
	}
	var joined strings.Builder
	joined.Grow(size)
	for i, update := range updates {
		if update != nil {
			joined.Write(update)
		} else {
			joined.WriteString(string(batches[i]))
		}
	}
	return listing(joined.String())
}

// examineBatch returns the batch brought up to date, or nil if it is.
func (s *scan) examineBatch(d dir, batch listing) (update []byte) {
	var old entry
	for rest := batch; rest != ""; {
		done := batch[:len(batch)-len(rest)]
		rest = rest.next(&old)
		e := s.examine(d, &old)
		if update == nil && e != old {
			update = append(make([]byte, 0, len(batch)), done...)
		}
		if update != nil {
			update = appendEntry(update, &e)
		}
	}
	return update
}

// examine finds out what a name is now. It reads the file only if old cannot vouch for it.
func (s *scan) examine(d dir, old *entry) entry {
	e := entry{name: old.name, treatment: old.treatment, reach: old.reach}
	treatment := e.treatment
	now := d.stat(e.name, false)
	if now.kind == kindLink {
		linked := now.stamp.ctime
		e.link = d.readLink(e.name)
		now = d.stat(e.name, true)
		// So a link that was pointed elsewhere and back shows as touched.
		now.stamp.ctime = max(now.stamp.ctime, linked)
		if treatment == sniff && now.kind != kindFolder {
			treatment = treatmentOf(filepath.ToSlash(e.link))
		}
	}
	e.kind = now.kind
	switch {
	case now.kind == kindFolder:
		return e
	case treatment == leaveOut, treatment == sniff && now.kind == kindFile && now.stamp.size > maxUnknownSize:
		// No stamp is kept, so the file may grow without a change to the listing.
		e.kind, e.trusted = kindData, true
		return e
	case now.kind != kindFile:
		return e
	}

	e.stamp = now.stamp
	if old.trusted && old.stamp == now.stamp && old.link == e.link && old.vouchesFor(treatment) {
		e.kind, e.sum, e.binary, e.trusted = old.kind, old.sum, old.binary, true
	} else {
		e.kind, e.sum, e.binary = s.read(d, e.name, now.stamp.size, treatment)
		e.trusted = e.kind != kindUnreadable && s.trust(now.stamp)
	}
	if e.binary && treatment == sniff {
		e.kind, e.sum = kindData, digest{}
	}
	e.executable = now.executable && e.kind == kindFile
	return e
}

// vouchesFor reports whether the file was read as far as the treatment needs: data is only sniffed.
func (e *entry) vouchesFor(t treatment) bool {
	return e.kind == kindFile || e.binary && t == sniff
}
