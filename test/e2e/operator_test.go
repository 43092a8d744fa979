//go:build e2e

package e2e

import (
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drivesync-io/drivesync/test/lab"
)

const operatorSelector = "app.kubernetes.io/name=drivesync,app.kubernetes.io/component=operator"

// stopOperator returns once its pod is gone. It comes back with start, or at
// the test's end. Only for newSceneAlone.
func (s *scene) stopOperator() (start func()) {
	s.t.Helper()
	start = sync.OnceFunc(func() { s.scaleOperator(1) })
	s.t.Cleanup(start)
	s.scaleOperator(0)
	return start
}

func (s *scene) scaleOperator(replicas int) {
	s.t.Helper()
	s.kubectl("scale", "deployment", "--namespace", lab.OperatorNamespace, "--selector", operatorSelector, fmt.Sprint("--replicas=", replicas))
	s.eventually(fmt.Sprint(replicas, " operator pods"), func() error {
		pods, err := clientset.CoreV1().Pods(lab.OperatorNamespace).List(s.ctx, metav1.ListOptions{LabelSelector: operatorSelector})
		if err != nil || len(pods.Items) == replicas {
			return err
		}
		return fmt.Errorf("there are %d", len(pods.Items))
	})
}

// upgradeChart runs `helm upgrade` with more arguments, such as --set, and waits
// for the operator. The test's end undoes it. Only for newSceneAlone.
func (s *scene) upgradeChart(helmArgs ...string) {
	s.t.Helper()
	s.t.Cleanup(func() { s.must(cluster.InstallChart(s.ctx)) })
	s.must(cluster.InstallChart(s.ctx, helmArgs...))
}
