package table

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/profiles"
)

// Manager is a distro's package manager. It is zero for one that the table does not have.
type Manager struct {
	Name, Profile, Lookup, Advice string
	Programs                      []string
	SDKRoots                      []string `yaml:"sdk_roots"`
	Simulate                      []string
	SimulationNeedsRoot           bool `yaml:"simulation_needs_root"`
	Adds, Removes                 string
	Size                          SizeQuery
	Dev                           string
	Owner, Version                Query
	ReleaseOf                     map[gpu.Backend]string `yaml:"release_of"`
}

// Query is a question for a package manager: a command, and an expression whose first group is the answer.
type Query struct {
	Command []string
	Answer  string
}

// SizeQuery asks how much an install would download: the flags to add to the install command, and an expression whose
// first group is a size. The sizes of all matches are added up.
type SizeQuery struct {
	Flags  []string
	Answer string
}

// ManagerOf returns the package manager that a profile uses.
func ManagerOf(p profiles.Profile) Manager {
	manager, _ := first(builtin().Managers, func(m Manager) bool {
		if command := p.Install.Command; len(command) > 0 {
			return slices.Contains(m.Programs, path.Base(command[0]))
		}
		return m.Profile != "" && m.Profile == p.Name
	})
	return manager
}

// LookupCommand returns the command with which a user finds the package for a lack, or "".
func (m Manager) LookupCommand(lack Lack) string {
	return strings.NewReplacer("{file}", lack.File(), "{base}", path.Base(lack.File())).Replace(m.Lookup)
}

// Extend returns a copy of a profile that also knows the table's entries. The profile's own names win.
// clang is the major version of the build's clang, or 0.
func Extend(p profiles.Profile, clang int) profiles.Profile {
	manager, old := ManagerOf(p), p.Install
	versioned := strings.NewReplacer("{clang}", "", "{-clang}", "")
	if clang > 0 {
		versioned = strings.NewReplacer("{clang}", strconv.Itoa(clang), "{-clang}", "-"+strconv.Itoa(clang))
	}
	packages, advice, libraries := map[string]string{}, map[string]string{}, map[string][]string{}
	maps.Copy(libraries, old.Libraries)
	for _, entry := range builtin().entries {
		names, sdk := versioned.Replace(entry.In[manager.Name]), string(entry.SDK)
		if sdk != "" {
			libraries[sdk] = lists.AppendNew(slices.Clip(libraries[sdk]), entry.Name)
		} else {
			advice[entry.Name] = "install {name} with its development files"
		}
		switch {
		case names == "":
		case manager.Advice != "":
			advice[entry.Name] = strings.ReplaceAll(manager.Advice, "{packages}", names)
		default:
			packages[entry.Name] = names
		}
	}
	maps.Copy(packages, old.Packages)
	maps.Copy(advice, old.Advice)
	p.Install.Packages, p.Install.Advice, p.Install.Libraries = packages, advice, libraries
	return p
}
