package wrapper

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fetch"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// release is a published gpusetup: the files that `./task dist` makes, in one folder.
type release struct {
	// url is the folder's, with no slash at its end.
	url     string
	version string
	// sums maps a platform, such as linux_amd64, to the SHA-256 of its archive.
	sums map[string]string
}

func badURL(format string, args ...any) error {
	return problem.New(problem.Usage, "release-unreadable", format, args...).
		WithFix("give the URL of a directory that has gpusetup's archives and their checksums.txt")
}

func readRelease(ctx context.Context, address string) (release, error) {
	folder, err := url.Parse(strings.TrimRight(strings.TrimSuffix(strings.TrimSpace(address), "/checksums.txt"), "/"))
	switch {
	case err != nil || !slices.Contains([]string{"https", "http", "file"}, folder.Scheme) || folder.Opaque != "":
		return release{}, badURL("--wrapper takes a URL that starts with https://, http:// or file://")
	case folder.User != nil || folder.RawQuery != "" || folder.Fragment != "":
		return release{}, badURL("the URL goes into files that you commit, so it may have no password, ? or #")
	}
	const limit = 1 << 20
	list := folder.JoinPath("checksums.txt")
	text, err := fetch.Client{}.Small(ctx, list, limit)
	if err != nil {
		return release{}, badURL("cannot read %s: %v", list, err)
	}

	r := release{url: folder.String(), sums: map[string]string{}}
	// The version's characters are all plain in sh and in PowerShell, so the scripts need not quote it.
	line := regexp.MustCompile(`(?m)^\x{feff}?([[:xdigit:]]{64}) [ *](?:\./)?gpusetup_([\w.+-]+)_` +
		`(?:(linux_(?:amd64|arm64))\.tar\.gz|(windows_amd64)\.zip)\r?$`)
	for _, match := range line.FindAllStringSubmatch(string(text), -1) {
		if r.version != "" && r.version != match[2] {
			return release{}, badURL("%s lists more than one release: %s and %s", list, r.version, match[2])
		}
		r.version, r.sums[match[3]+match[4]] = match[2], strings.ToLower(match[1])
	}
	if r.version == "" {
		return release{}, badURL("%s lists no archive of gpusetup", list)
	}
	return r, nil
}
