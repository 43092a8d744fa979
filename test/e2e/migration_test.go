//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/test/fakedrive"
)

// The steps are those of docs/migration.md.
func TestMigrationFromRcloneDropsNoRequestAndDownloadsNothing(t *testing.T) {
	s := newScene(t)
	s.allowRoot()
	const oldPage, newPage = "<h1>From rclone</h1>", "<h1>From DriveSync</h1>"
	s.folder = s.drive.MyDrive().Mkdir("Website")
	s.folder.Write("index.html", oldPage)
	s.folder.WriteDoc("papers/Term dates", fakedrive.Document, "Monday")
	for i := range 20 {
		s.folder.Generate(fmt.Sprintf("img/%d.png", i), 4096, uint64(i))
	}
	conf := s.drive.Grant(fakedrive.Consent{}).RcloneConf()
	web := s.pod("web", "content", "exec httpd -f -p 8080 -h /data")
	s.create(s.rootOwnedClaim("content"), web)
	dir := s.volumeDir("content")
	s.rcloneSync(conf, "gdrive:Website", dir)
	s.awaitPod(web, corev1.PodRunning)
	stopPolling := s.poll("http://"+web.Status.PodIP+":8080/index.html", oldPage, newPage)
	s.drive.TakeUsage()

	ds := s.driveSync("site")
	s.secret(ds.Spec.Credentials.SecretRef.Name, map[string]string{"rclone.conf": conf})
	ds.Spec.Suspend, ds.Spec.Source = true, v1alpha1.Source{Path: "Website"}
	ds.Spec.Guards.RequiredFiles = []string{"index.html"}
	ds.Spec.Pod.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(0))}
	s.create(ds)
	s.await(ds, v1alpha1.ConditionSuspended, metav1.ConditionTrue, "")
	if requests := s.drive.Usage().Requests; len(requests) > 0 {
		t.Errorf("a suspended DriveSync made requests: %v", requests)
	}
	s.kubectl("drivesync", "plan", ds.Name)

	s.update(ds, func() { ds.Spec.Suspend = false })
	s.awaitReady(ds)
	fetched := s.drive.Usage().Count(fakedrive.Is(fakedrive.OpDownload, fakedrive.OpExport))
	if run := ds.Status.LastRun; fetched > 0 || run.Files != 22 || run.Added+run.Updated+run.Moved+run.Deleted > 0 {
		t.Errorf("taking over fetched %d files: %+v", fetched, run)
	}

	s.folder.Write("index.html", newPage)
	s.folder.At("img/0.png").Trash()
	s.sync(ds)
	s.must(s.mirrored(dir))
	if last := stopPolling(); last != newPage {
		t.Errorf("the server ended on %q", last)
	}
}

// rcloneSync runs stock rclone as root, as the hand-written CronJob does.
func (s *scene) rcloneSync(conf, source, dir string) {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "rclone.conf")
	s.must(os.WriteFile(file, []byte(conf), 0o600))
	rclone := cluster.Command(s.ctx, "rclone", "sync", "--config", file, "--max-delete", "25", source, dir)
	rclone.Env = append(rclone.Env, s.drive.Env()...)
	if out, err := rclone.CombinedOutput(); err != nil {
		s.t.Fatalf("rclone: %v\n%s", err, out)
	}
}

// poll fails the test whenever the address does not serve one of the pages.
// Stopping returns what it serves then.
func (s *scene) poll(address string, pages ...string) (stop func() string) {
	s.t.Helper()
	get := func() (string, error) {
		request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, address, nil)
		if err != nil {
			return "", err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		if err == nil && !slices.Contains(pages, string(page)) {
			err = fmt.Errorf("HTTP %d: %q", response.StatusCode, page)
		}
		return string(page), err
	}
	s.eventually("the web server", func() error { _, err := get(); return err })

	ctx, cancel := context.WithCancel(s.t.Context())
	var polling sync.WaitGroup
	s.t.Cleanup(polling.Wait)
	polling.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			if _, err := get(); err != nil {
				s.t.Errorf("a request failed: %v", err)
			}
		}
	})
	return func() string {
		cancel()
		page, err := get()
		s.must(err)
		return page
	}
}
