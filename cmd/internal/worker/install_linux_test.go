package worker_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestInstalledServiceRunsAWorker(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	home, bin := t.TempDir(), t.TempDir()
	s.script(`echo "$*" >>"$notes/systemctl"`)
	require.NoError(t, os.Symlink(s.config.Commands["script"], filepath.Join(bin, "systemctl")))
	s.script(`echo "Painted $COLOUR."`)
	s.config.Env = []string{"HOME=" + home, "PATH=" + bin + ":/usr/bin:/bin", "COLOUR=moss green", "SECRET=hush", "INTRAY_LABEL=ladder"}
	unitFile := filepath.Join(home, ".config/systemd/user/intray-worker.service")
	install := []string{"worker", "install", "--url", s.config.URL, "--pass-env", "COLOUR", "--command", "script=" + s.config.Commands["script"], "--reserve-account", "owner@example.com=20%"}

	refused := s.intray(install...)
	refused.Env = append(refused.Env, "INTRAY_TOKEN=unknown")
	output, _ := refused.CombinedOutput()
	assert.Contains(t, string(output), "nothing was installed")
	assert.NoFileExists(t, unitFile)
	output, _ = s.intray(append(install, "--label", "Tall ladder!")...).CombinedOutput()
	assert.Contains(t, string(output), `--label "Tall ladder!"`)
	assert.NoFileExists(t, unitFile)
	tokenFile := filepath.Join(t.TempDir(), "worker.token")
	write(t, tokenFile, s.config.Token)
	output, err := s.intray(append(install, "--token-file", tokenFile)...).CombinedOutput()
	require.NoError(t, err, string(output))

	assert.Contains(t, s.awaitNote("systemctl"), "--user enable --now intray-worker.service")
	unit, err := os.ReadFile(unitFile)
	require.NoError(t, err)
	assert.NotContains(t, string(unit), s.config.Token)
	assert.NotContains(t, string(unit), "hush")
	assert.Contains(t, string(unit), "--hide="+tokenFile)
	data := filepath.Join(home, ".local/share/intray/worker")
	token, err := os.Stat(filepath.Join(data, "service/token-1"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), token.Mode())

	service := &exec.Cmd{Dir: "/"}
	for _, word := range regexp.MustCompile(`(Environment=)?"(.*)"`).FindAllStringSubmatch(strings.ReplaceAll(string(unit), "%%", "%"), -1) {
		if word[1] == "" {
			service.Args = append(service.Args, word[2])
		} else {
			service.Env = append(service.Env, word[2])
		}
	}
	write(t, filepath.Join(data, "logs/worker.log"), strings.Repeat("\n", 10<<20-1))
	service.Path = service.Args[0]
	require.NoError(t, service.Start())
	t.Cleanup(func() { _, _ = service.Process.Signal(os.Interrupt), service.Wait() })
	assert.Equal(t, "Painted moss green.", s.result(s.file(api.NewItem{Setup: api.Setup{Labels: []string{"ladder"}}})))
	logged, err := os.ReadFile(filepath.Join(data, "logs/worker.log"))
	require.NoError(t, err)
	assert.Contains(t, string(logged), "worker ready")
	rotated, err := filepath.Glob(filepath.Join(data, "logs/worker-*.log"))
	require.NoError(t, err)
	assert.Len(t, rotated, 1)
	doctor := s.intray("doctor")
	doctor.Env = append(doctor.Env, "INTRAY_TOKEN=")
	output, _ = doctor.CombinedOutput()
	assert.Regexp(t, `(?s)ok +workspace acme.*named owner@example.com`, string(output))

	require.NoError(t, s.intray("worker", "uninstall").Run())
	assert.NoFileExists(t, unitFile)
	assert.NoDirExists(t, filepath.Join(data, "service"))
}
