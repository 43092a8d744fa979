package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// AlertStatus is whether a notification starts or ends an alert.
type AlertStatus string

// The two statuses that Alertmanager sends.
const (
	Firing   AlertStatus = "firing"
	Resolved AlertStatus = "resolved"
)

// Alert is one alert of a notification.
type Alert struct {
	Status      AlertStatus       `json:"status"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// Receiver is the webhook that the lab's Alertmanager notifies.
type Receiver struct {
	mu     sync.Mutex
	alerts []Alert
}

// Receive serves the webhook until ctx ends. It works inside a lab, for one
// caller at a time; Alertmanager keeps trying while no one listens.
func Receive(ctx context.Context) (*Receiver, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:9099")
	if err != nil {
		return nil, fmt.Errorf("serving Alertmanager's webhook: %w", err)
	}
	r := &Receiver{}
	server := &http.Server{Handler: http.HandlerFunc(r.record), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }()
	return r, nil
}

func (r *Receiver) record(w http.ResponseWriter, req *http.Request) {
	var notification struct {
		Alerts []Alert `json:"alerts"`
	}
	if err := json.NewDecoder(req.Body).Decode(&notification); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.alerts = append(r.alerts, notification.Alerts...)
}

// Latest is the last that was heard of the named alert in a namespace.
func (r *Receiver) Latest(name, namespace string) (Alert, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, alert := range slices.Backward(r.alerts) {
		if alert.Labels["alertname"] == name && alert.Labels["namespace"] == namespace {
			return alert, true
		}
	}
	return Alert{}, false
}
