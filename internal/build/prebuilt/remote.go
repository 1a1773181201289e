package prebuilt

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/fetch"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// remote is the folder that a manifest names. What has been fetched from it is kept in the state folder.
type remote struct {
	manifest.Prebuilt
	client fetch.Client
	dir    string
	report progress.Func
	// used holds the hashes of all that this search has asked for.
	used []string
}

func newRemote(target plan.Target, report progress.Func) *remote {
	p := target.Project
	return &remote{
		Prebuilt: target.Definition.Manifest.Prebuilt(p.Dir, p.Env), dir: p.Store.DownloadDir(), report: report,
		client: fetch.Client{Token: strings.TrimSpace(p.Env.Get(project.PrebuiltTokenVariable))},
	}
}

// String is the folder's address, without the parts that may hold a credential.
func (r *remote) String() string {
	if r.URL.Scheme == "file" {
		return r.URL.Path
	}
	return (&url.URL{Scheme: r.URL.Scheme, Host: r.URL.Host, Path: r.URL.Path}).String()
}

// path returns the name of a download, and keeps it from being pruned. kind must be one that package store knows.
func (r *remote) path(sum, kind string) string {
	r.used = lists.AppendNew(r.used, sum)
	return filepath.Join(r.dir, sum+"."+kind)
}

// savedIndex is the last index that was fetched. Its signature is checked again at each use.
type savedIndex struct {
	Version         int `json:"version"`
	Text, Signature []byte
}

func (r *remote) indexSum() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(r.String()))) }

// index fetches the index. If the server gives none, the last one will do: an entry is only ever used for the sources
// that it was made from.
func (r *remote) index(ctx context.Context) (Index, error) {
	file, saved := r.path(r.indexSum(), "file"), savedIndex{Version: statefile.Version}
	var err error
	saved.Text, err = r.client.Small(ctx, r.URL.JoinPath(IndexName), LargestIndex)
	if err != nil {
		_ = statefile.Read(file, &saved)
		index, unusable := ReadIndex(saved.Text, saved.Signature, r.Keys)
		if unusable != nil || ctx.Err() != nil {
			return Index{}, r.failure("prebuilt-unreachable", IndexName, err)
		}
		r.report.Say(progress.Warning, "%v; using the index from last time", r.failure("", IndexName, err))
		return index, nil
	}
	saved.Signature, err = r.client.Small(ctx, r.URL.JoinPath(SignatureName), largestSignature)
	if err != nil {
		return Index{}, r.failure("prebuilt-untrusted", SignatureName, err)
	}
	index, err := ReadIndex(saved.Text, saved.Signature, r.Keys)
	if err != nil {
		return Index{}, r.failure("prebuilt-untrusted", IndexName, err)
	}
	_ = statefile.Write(file, saved)
	return index, nil
}

func (r *remote) listing(ctx context.Context, blob Blob) (Listing, error) {
	file := r.path(blob.SHA256, "file")
	isSigned := func(data []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(data)) == blob.SHA256 }
	data, err := os.ReadFile(file)
	if !isSigned(data) {
		data, err = r.client.Small(ctx, r.URL.JoinPath(blob.Name), min(blob.Size, largestListing))
		if err == nil && !isSigned(data) {
			err = fetch.ErrAltered
		} else if err == nil {
			_ = fsutil.WriteFile(file, data)
		}
	}
	if err != nil {
		return Listing{}, r.failure("prebuilt-unreachable", blob.Name, err)
	}
	listing, err := parseListing(data)
	if err != nil {
		return Listing{}, r.failure("prebuilt-untrusted", blob.Name, err)
	}
	return listing, nil
}

// unpack fetches an archive, and unpacks it into dir once its hash has been checked. It returns the archive's path.
func (r *remote) unpack(ctx context.Context, blob Blob, dir string) (string, error) {
	const mebibyte = 1 << 20
	path, began, first := r.path(blob.SHA256, "file"), time.Now(), int64(-1)
	download := fetch.Download{
		URL: r.URL.JoinPath(blob.Name), Size: blob.Size, SHA256: blob.SHA256, Path: path,
		Partial: r.path(blob.SHA256, "part"),
		Report: func(done int64) {
			event := progress.Event{Kind: progress.Step, Done: int(done / mebibyte), Total: int(blob.Size / mebibyte)}
			if first < 0 || done <= first {
				first, began = done, time.Now()
			} else {
				event.Left = time.Duration(float64(time.Since(began)) * float64(blob.Size-done) / float64(done-first))
			}
			r.report.Send(event)
		},
	}
	r.report.Say(progress.Started, "download")
	if err := r.client.Fetch(ctx, download); err != nil {
		return "", r.failure("prebuilt-unreachable", blob.Name, err)
	}
	r.report.Say(progress.Started, "unpack")
	archive, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	if err := unpack(ctx, archive, dir, blob.Unpacked); err != nil {
		return "", r.failure("prebuilt-untrusted", blob.Name, err)
	}
	return path, nil
}

// failure describes what went wrong with one of the folder's files. id is for a cause that has no id of its own.
func (r *remote) failure(id, name string, err error) *problem.Error {
	const tellMaintainers = "try again later; if it stays so, tell the project's maintainers"
	fix := map[string]string{"prebuilt-untrusted": tellMaintainers}[id]
	status, _ := errors.AsType[fetch.StatusError](err)
	onDisk, isOnDisk := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fetch.ErrAltered):
		id, fix = "prebuilt-untrusted", tellMaintainers
	case status.Code == http.StatusUnauthorized || status.Code == http.StatusForbidden:
		fix = "set " + project.PrebuiltTokenVariable + " to a token that may read it"
	case isOnDisk && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist):
		id, err = "prebuilt-unwritable", onDisk.Err
		fix = "free some space in the state directory, or correct the permissions"
	case isOnDisk:
		err = onDisk.Err
	}
	return problem.New(problem.Toolchain, id, "cannot use %s from %s: %v", name, r, err).
		WithFix("%s", cmp.Or(fix, "check the network, any proxy, and `prebuilt` in the manifest"))
}
