package packages

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/gpusetup/gpusetup/e2e/testenv"
	"github.com/gpusetup/gpusetup/internal/machine/packages/table"
)

func TestSizesInEachManagersOutput(t *testing.T) {
	for _, c := range []struct {
		distro, output string
		want           int64
	}{
		{"debian-12", "'file:/a.deb' a_1_amd64.deb 1000 MD5Sum:12\n'file:/b.deb' b_1_all.deb 24 \n", 1024},
		{"arch", "1000\n24\n", 1024},
		{"rhel-9", "Total download size: 1.5 M\nInstalled size: 9 M\n", 3 << 19},
		{"rhel-9", "Total download size: 12 k\n", 12 << 10},
		{"fedora-42", "Total size of inbound packages is 170 KiB. Need to download 162 KiB.\n", 162 << 10},
		{"opensuse-tumbleweed", "Overall download size: 2.0 GiB. Already cached: 0 B.\n", 2 << 30},
		{"opensuse-tumbleweed", "Package download size:     6.5 MiB\n", 13 << 19},
		{"gentoo", "Total: 3 packages (3 new), Size of downloads: 4,694 KiB\n", 4694 << 10},
	} {
		manager := table.ManagerOf(site(t, c.distro, "", "").Profile)
		if got, found := sumSizes(c.output, manager.Size.Answer); got != c.want || !found {
			t.Errorf("%s: got %d, want %d", c.distro, got, c.want)
		}
	}
}

func TestSizeOfCondasDryRun(t *testing.T) {
	const plan = "warning: {old}\n{\n" + `"success": true, "actions": {"FETCH": [{"size": 5}, {"size": 7}]}}` + "\nDone"
	if size, known := condaDownloadSize(plan); size != 12 || !known {
		t.Errorf("got %d, %v", size, known)
	}
	if _, known := condaDownloadSize(`{"success": false}`); known {
		t.Error("a failed dry run gave a size")
	}
}

func TestRealAptGivesTheSizeInItsLists(t *testing.T) {
	testenv.Need(t, "/usr/bin/apt-get")
	const name = "hello" // it depends on libc alone
	listed, _ := exec.Command("apt-cache", "show", name).Output()
	match := regexp.MustCompile(`(?m)^Size: (\d+)`).FindSubmatch(listed)
	if _, err := exec.LookPath(name); match == nil || err == nil {
		t.Skip("apt has no lists, or has installed " + name)
	}
	s := site(t, "debian-12", "apt-get sudo", "")
	step := Step{simulation: s.simulationOf([]string{"sudo"}, append(s.Profile.Install.Command, name))}
	size, known := step.DownloadSize(t.Context(), os.Environ(), false)
	if !known || strconv.FormatInt(size, 10) != string(match[1]) {
		t.Errorf("got %d, %v; want %s", size, known, match[1])
	}
}
