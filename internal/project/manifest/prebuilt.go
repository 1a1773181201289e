package manifest

import (
	"net/url"
	"strings"

	"aead.dev/minisign"

	"github.com/gpusetup/gpusetup/internal/base/fetch"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/userdir"
	"github.com/gpusetup/gpusetup/internal/base/yamlfile"
)

// Prebuilt says where a project's prebuilt engines are, and who may sign them.
type Prebuilt struct {
	// URL is that of the folder that has the index. It is nil if the manifest has no `prebuilt`.
	URL  *url.URL
	Keys []minisign.PublicKey
}

type prebuiltKeys struct {
	URL  location    `yaml:"url"`
	Keys []publicKey `yaml:"keys"`
}

// location is a URL, or a folder that may be relative to the project.
type location string

func (l *location) UnmarshalText(text []byte) error {
	*l = location(strings.TrimSpace(string(text)))
	if !strings.Contains(string(*l), "://") {
		return nil
	}
	address, err := url.Parse(string(*l))
	if err != nil || address.Scheme != "file" && (address.Host == "" || !strings.HasPrefix(address.Scheme, "http")) {
		return invalid("`url` is not a directory or an https, http or file URL").
			WithFix("give the address of the directory that `gpusetup pack` wrote")
	}
	return nil
}

type publicKey string

func (k *publicKey) UnmarshalText(text []byte) error {
	*k = publicKey(strings.TrimSpace(string(text)))
	if _, err := k.parse(); err != nil {
		// It is not shown, since it may be a secret key that was pasted by mistake.
		return invalid("this is not a minisign public key").
			WithFix("copy the last line of the key's .pub file, which starts with RW and has 56 characters")
	}
	return nil
}

func (k publicKey) parse() (key minisign.PublicKey, err error) {
	err = key.UnmarshalText([]byte(k))
	return key, err
}

func (c checker) prebuilt(at yamlfile.At[prebuiltKeys]) error {
	if at.Given() && (at.Value.URL == "" || len(at.Value.Keys) == 0) {
		return c.errorf(at.Line, "`prebuilt` needs both `url` and `keys`").
			WithFix("write it as in `prebuilt: {url: URL, keys: [PUBLIC_KEY]}`; nothing unsigned is used")
	}
	return nil
}

// Prebuilt returns the manifest's `prebuilt`. dir is the project's folder.
func (m *Manifest) Prebuilt(dir string, env proc.Env) Prebuilt {
	var p Prebuilt
	keys := m.doc.Prebuilt.Value
	if where := string(keys.URL); strings.Contains(where, "://") {
		p.URL, _ = url.Parse(where) // Load has refused a bad URL or key.
	} else if where != "" {
		p.URL = fetch.FileURL(fsutil.Abs(dir, userdir.Expand(strings.ReplaceAll(where, `\`, "/"), env)))
	}
	for _, text := range keys.Keys {
		key, _ := text.parse()
		p.Keys = append(p.Keys, key)
	}
	return p
}

// Meaning returns a text that stands for what the manifest in dir asks of a build. Comments and layout do not change
// it, nor does a new address or key for prebuilt engines. It is "" if there is no manifest.
func Meaning(dir string) (string, error) {
	path, err := manifestIn(dir)
	if path == "" {
		return "", err
	}
	return yamlfile.Meaning(path, "version", "prebuilt")
}
