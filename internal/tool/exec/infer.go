package exec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/buildsys/cmake"
	"github.com/gpusetup/gpusetup/internal/buildsys/systems"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/project/infer"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/internal/tool/exec/python"
	pkgcmake "github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// InferCommand is the hidden command through which the initial cache calls Infer. That is the first moment at which the
// source of a package is sure to be here, wherever the installer has got it from.
const InferCommand = "__infer"

const inferredName = "inferred"

// inference is what the source of one package has shown.
type inference struct {
	Version int    `json:"version"`
	Package string `json:"package"`
	// Defines are the NAME=VALUE entries that were added. If there are none, Advice may say which to add.
	Defines []string `json:"defines"`
	Advice  string   `json:"advice"`
}

// Infer works out the switch that turns on the backend of the CMake project in source, for the run in runDir. It
// returns the path of a script that sets it, or "" if there is nothing to set.
func Infer(runDir, source string, env proc.Env) (script string, err error) {
	saved, found := loadRun(runDir)
	if !found {
		return "", fmt.Errorf("%s is not the directory of a run", runDir)
	}
	source = fsutil.RealPath(source)
	owner, isPackage := python.SourceOf(source)
	if !isPackage || !saved.names(owner) {
		return "", nil // a dependency is built as its maintainer meant
	}
	defines, err := saved.definesFor(owner.Dir, source, env)
	result := inference{Version: statefile.Version, Package: owner.Name}
	if failure, ok := errors.AsType[*problem.Error](err); ok && failure.ID == "ambiguous-backend-switch" {
		result.Advice = failure.Fix
	}
	// If the user's own entries are in the way, find out what they have overruled.
	saved.Given = nil
	usual, _ := saved.definesFor(owner.Dir, source, env)
	isSwitch := func(d pkgcmake.Define) bool { return d.Name == usual[0].Name }
	if len(usual) > 0 && !slices.ContainsFunc(defines, isSwitch) {
		entry := usual[0].Name + "=" + usual[0].Value
		result.Advice = "its switch seems to be -D " + entry + ", so check your own value"
	}
	for _, define := range defines {
		result.Defines = append(result.Defines, define.Name+"="+define.Value)
	}
	stem := filepath.Join(runDir, inferredName, fsutil.Digest(source))
	if err := statefile.Write(stem+".json", result); err != nil || len(defines) == 0 {
		return "", err
	}
	return filepath.ToSlash(stem + ".cmake"), fsutil.WriteFile(stem+".cmake", []byte(cmake.InitialCache(defines)))
}

// names reports whether a package may be one that the command names, and that no file describes.
func (r savedRun) names(source python.Requirement) bool {
	if slices.Contains(r.Known, source.Name) {
		return false
	}
	return slices.ContainsFunc(r.Unknown, func(named python.Requirement) bool {
		if named.Dir != "" && named.Dir == source.Dir {
			return true
		}
		return named.Name == source.Name || source.Guessed || named.Guessed && named.Dir == ""
	})
}

// definesFor reads the package's manifest if it has one, and otherwise infers from the build files in source.
func (r savedRun) definesFor(root, source string, env proc.Env) ([]pkgcmake.Define, error) {
	p, err := projectIn(root, env)
	if err != nil {
		return nil, err
	}
	if p.ManifestPath == "" {
		p.Dir = source
	}
	definition, err := project.Load(p, r.Given, systems.Find)
	if err != nil {
		return nil, err
	}
	definition.KeepArchs = r.Request.KeepArchs
	definition, err = definition.For(r.Request.Backend, infer.Answer{})
	if err != nil {
		return nil, err
	}
	if err := definition.Doubt(r.Situation); err != nil {
		return nil, err
	}
	settings, _, err := definition.Settings(r.Situation)
	if err != nil {
		return nil, err
	}
	archs, err := settings.SpellArchs(r.Request.Archs, cmake.Traits().Archs)
	if err != nil {
		return nil, err
	}
	var defines []pkgcmake.Define
	for _, define := range settings.Defines {
		// The toolchain's own entries say what the other placeholders would.
		value, err := manifest.Expand(define.Value, func(name string) (string, bool) { return archs, name == "archs" })
		isSame := func(given manifest.Define) bool { return given.Key() == define.Key() }
		if err == nil && !define.Unset && !slices.ContainsFunc(definition.Defines, isSame) {
			defines = append(defines, pkgcmake.Define{Name: define.Name, Value: value, Origin: define.Origin})
		}
	}
	return defines, nil
}

// inferences returns what Infer has found during the run.
func (s *session) inferences() []inference {
	entries, _ := os.ReadDir(s.area.file(inferredName))
	var found []inference
	for _, entry := range lists.Filter(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".json" }) {
		var one inference
		if err := statefile.Read(filepath.Join(s.area.file(inferredName), entry.Name()), &one); err == nil {
			found = append(found, one)
		}
	}
	return found
}
