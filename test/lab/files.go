package lab

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"embed"
	"encoding/pem"
	"os"
	"path/filepath"
	"text/template"

	"github.com/drivesync-io/drivesync/test/tools"
)

//go:embed files
var files embed.FS

// writeFiles fills the state directory with the daemons' scripts and settings.
func (l Lab) writeFiles() error {
	templates, err := template.ParseFS(files, "files/*")
	if err != nil {
		return err
	}
	values := struct{ Dir, Root, Tools, AdminToken, VaultToken string }{
		l.Dir, tools.Root(), tools.Dir(), rand.Text(), vaultToken,
	}
	for _, file := range templates.Templates() {
		var content bytes.Buffer
		if err := file.Execute(&content, values); err != nil {
			return err
		}
		if err := os.WriteFile(l.path(file.Name()), content.Bytes(), 0o600); err != nil {
			return err
		}
	}
	if err := os.Mkdir(l.path("tmp"), 0o700); err != nil {
		return err
	}
	return l.writeAccountsKey()
}

// writeAccountsKey makes the key that signs service accounts' tokens.
func (l Lab) writeAccountsKey() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	return os.WriteFile(l.path("accounts.key"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), 0o600)
}

func (l Lab) logPath(name string) string { return filepath.Join(l.Logs(), name+".log") }

func (l Lab) createLog(name string) (*os.File, error) {
	if err := os.MkdirAll(l.Logs(), 0o755); err != nil {
		return nil, err
	}
	return os.Create(l.logPath(name))
}
