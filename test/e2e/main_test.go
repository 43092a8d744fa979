//go:build e2e

package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/drivesync-io/drivesync/api/v1alpha1"
	"github.com/drivesync-io/drivesync/test/lab"
)

var freshLab = flag.Bool("fresh-lab", false, "start a lab for these tests even if `make lab` has one up")

// The lab that the tests run in, and its admin's clients.
var (
	cluster   lab.Lab
	kube      client.WithWatch
	clientset kubernetes.Interface
)

// TestMain runs twice: once to find or start a lab, and again inside it.
func TestMain(m *testing.M) {
	flag.Parse()
	var inside bool
	if cluster, inside = lab.Inside(); !inside {
		exitOn(enterLab(context.Background()))
		return
	}
	exitOn(connect())
	m.Run()
}

func enterLab(ctx context.Context) error {
	if shared, ok := lab.Shared(); ok && !*freshLab {
		fmt.Fprintln(os.Stderr, "Using the running lab; `make lab-reload` gives it the present code.")
		return shared.Reexec(ctx)
	}
	return lab.With(ctx, lab.Everything(), func(l lab.Lab) error { return l.Reexec(ctx) })
}

func connect() error {
	log.SetLogger(logr.Discard())
	scheme := runtime.NewScheme()
	types := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, esv1.AddToScheme, v1alpha1.AddToScheme)
	if err := types.AddToScheme(scheme); err != nil {
		return err
	}
	rest, err := config.GetConfig()
	if err != nil {
		return err
	}
	if clientset, err = kubernetes.NewForConfig(rest); err != nil {
		return err
	}
	kube, err = client.NewWithWatch(rest, client.Options{Scheme: scheme})
	return err
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
