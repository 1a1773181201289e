// Package probe finds a toolchain that works, by building and running a small kernel with each candidate.
package probe

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/version"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// Search finds the toolchain for one build. It remembers its probes, so asking again is cheap.
type Search struct {
	backend.Site
	// Requirements returns what the project asks for. It takes an SDK release, since the manifest's rules may depend on
	// it.
	Requirements func(sdkRelease string) (backend.Requirements, error)
	// Trial is nil when the probe is not to be run.
	Trial   *Trial
	Advisor backend.Advisor
	// CacheDir keeps the results of probes. Log gets their commands and output.
	CacheDir string
	Log      io.Writer

	steps   sync.Map
	logging sync.Mutex
	// distrustFailures makes the search ignore cached failures and run those steps again.
	distrustFailures bool
}

// Found is the result of a search.
type Found struct {
	Toolchain backend.Toolchain
	// Rejected are the candidates that came before it.
	Rejected []backend.Rejection
	// Untried says why the probe could not be run on the GPU although that was asked for, or is "".
	Untried string
	// Loader is the program that hands device code to the driver. It is "" for the CPU, or if it did not compile.
	Loader string
}

// IDPassedOver marks the rejection of a candidate that the caller asked to skip.
const IDPassedOver = "toolchain-passed-over"

// Find returns the first candidate that passes the probe. skip returns the reason to skip a candidate, or "". If none
// passes, the error is a *Failure.
func (s *Search) Find(ctx context.Context, skip func(backend.Toolchain) string) (Found, error) {
	candidates, err := s.candidates(skip)
	if err != nil {
		return Found{}, err
	}
	if err := s.Support.Create(); err != nil {
		return Found{}, err
	}
	found, ok, err := s.firstToPass(ctx, candidates)
	if !ok && err == nil {
		// A package may have been installed since a failure was cached, and the cache key does not cover that.
		forgotten := s.forgetCachedFailures()
		if forgotten {
			found, ok, err = s.firstToPass(ctx, candidates)
		}
	}
	if !ok && err == nil {
		err = s.failure(found.Rejected)
	}
	if err == nil {
		found.Loader, err = s.buildLoader(ctx, found.Toolchain)
	}
	return found, err
}

func (s *Search) candidates(skip func(backend.Toolchain) string) ([]backend.Candidate, error) {
	var all []backend.Candidate
	for _, sdk := range s.sdks() {
		required, err := s.Requirements(sdk.Version)
		if err != nil {
			return nil, err
		}
		if rejection := s.vetoSDK(sdk, required); rejection != nil {
			rejection.Candidate, rejection.SDK = backend.SDKName(sdk)+" in "+sdk.Root, sdk
			all = append(all, backend.Candidate{Refused: rejection, Challengers: s.challengers(sdk, rejection, skip)})
			continue
		}
		for _, next := range backends.Of(s.Backend).Candidates(&s.Site, sdk) {
			if reason := skip(next.Toolchain); reason != "" && next.Refused == nil {
				next.Refused = backend.Reject(IDPassedOver, "%s", reason)
			}
			if next.Refused != nil {
				next.Refused.Candidate, next.Refused.Stage = next.String(), backend.Paired
				next.Refused.SDK = sdk
			}
			all = append(all, next)
		}
	}
	if len(all) == 0 {
		all = append(all, backend.Candidate{Refused: s.nothingInstalled()})
	}
	return all, nil
}

// sdks lists the backend's installs. If the profile pins one, only that one is returned.
func (s *Search) sdks() []detect.SDK {
	if s.Backend == gpu.CPU {
		return []detect.SDK{{}}
	}
	sdks := lists.Filter(s.Software.SDKs, func(sdk detect.SDK) bool { return sdk.Backend == s.Backend })
	if fixed := lists.Filter(sdks, func(sdk detect.SDK) bool { return sdk.Fixed }); len(fixed) > 0 {
		return fixed
	}
	return sdks
}

func (s *Search) nothingInstalled() *backend.Rejection {
	if len(s.sdks()) > 0 {
		rejection := backend.Reject("host-cxx-missing", "no C++ compiler is installed")
		rejection.Needs = []string{"g++"}
		return rejection
	}
	rejection := backend.Reject("toolkit-missing", "no %s SDK is installed", s.Backend.SDKName()).
		WithFound("nothing on PATH, in the usual variables or in the usual directories; --sdk DIR names one elsewhere")
	rejection.Needs = []string{string(s.Backend)}
	return rejection
}

func (s *Search) vetoSDK(sdk detect.SDK, required backend.Requirements) *backend.Rejection {
	if sdk.Root == "" {
		return nil
	}
	if sdk.Defect != "" {
		rejection := backend.Reject("sdk-incomplete", "%s in %s cannot compile: %s",
			backend.SDKName(sdk), sdk.Root, sdk.Defect)
		rejection.Needs = strings.Fields(sdk.Lacks)
		rejection.ID = cmp.Or(backends.TraitsOf(s.Backend).SDK.DefectIDs[sdk.Lacks], rejection.ID)
		return rejection
	}
	if rejection := unmet(required.SDK, sdk.Backend.SDKName(), sdk.Version); rejection != nil {
		return rejection
	}
	if rejection := unmet(required.Compiler, "a GPU compiler of version", sdk.CompilerVersion); rejection != nil {
		return rejection
	}
	return backends.Of(s.Backend).Veto(&s.Site, sdk)
}

func unmet(constraints version.Constraints, what, have string) *backend.Rejection {
	for _, constraint := range constraints {
		if !constraint.Allows(have) {
			return backend.Reject("sdk-version-unsuitable",
				"the project needs %s %s (%s), and this is %s", what, constraint, constraint.Origin, have).
				WithFix("install a release that fits, and name it with --sdk if it is not found")
		}
	}
	return nil
}

// firstToPass returns the first candidate that passes. The first is probed alone, since it usually passes. After a
// failure, the next few are built in parallel so that their results are ready.
func (s *Search) firstToPass(ctx context.Context, candidates []backend.Candidate) (found Found, ok bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	var ahead sync.WaitGroup
	defer ahead.Wait()
	defer cancel()

	rejectedSDKs := map[string]bool{}
	for i, next := range candidates {
		if rejectedSDKs[next.SDK.Compiler] {
			continue
		}
		found.Toolchain, ok, err = s.challenge(ctx, next.Challengers)
		if ok || err != nil {
			return found, ok, err
		}
		rejection := next.Refused
		if rejection == nil {
			var proven backend.Toolchain
			proven, found.Untried, rejection, err = s.probe(ctx, next.Toolchain, s.Trial)
			if err != nil {
				return found, false, err
			}
			if rejection == nil {
				found.Toolchain = proven
				return found, true, nil
			}
			rejection.Candidate, rejection.SDK = next.String(), next.SDK
			for _, later := range candidates[i+1 : min(len(candidates), i+1+runtime.NumCPU()/2)] {
				if later.Refused == nil && !rejection.WholeMachine {
					ahead.Go(func() { _, _, _, _ = s.probe(ctx, later.Toolchain, nil) })
				}
			}
		}
		found.Rejected = append(found.Rejected, *rejection)
		if rejection.WholeMachine {
			break
		}
		if rejection.WholeSDK {
			rejectedSDKs[next.SDK.Compiler] = true
		}
	}
	return found, false, nil
}
