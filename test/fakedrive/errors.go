package fakedrive

import (
	"encoding/json"
	"net/http"
	"strings"
)

const (
	jsonType = "application/json; charset=UTF-8"

	projectNumber     = "407408718192"
	reasonAPIDisabled = "accessNotConfigured"
	activationURL     = "https://console.developers.google.com/apis/api/drive.googleapis.com/overview?project=" + projectNumber
)

// apiError is a failure of the Drive API.
type apiError struct {
	status          int
	reason, message string
}

func notFound(id string) *apiError {
	return &apiError{http.StatusNotFound, "notFound", "File not found: " + id + "."}
}

func invalid(message string) *apiError { return &apiError{http.StatusBadRequest, "invalid", message} }

// fail sends the failure, if there is one.
func (c *call) fail(failure *apiError) {
	if failure == nil {
		return
	}
	if c.Link {
		c.page(failure.status) // Links are made for browsers.
		return
	}
	domain := "global"
	if failure.reason == reasonAPIDisabled || strings.HasSuffix(failure.reason, "LimitExceeded") && failure.reason != string(ExportTooLarge) {
		domain = "usageLimits"
	}
	body := object{
		"code":    failure.status,
		"message": failure.message,
		"errors":  []object{{"domain": domain, "reason": failure.reason, "message": failure.message}},
	}
	if c.fault.detail != "" {
		body["status"] = "PERMISSION_DENIED"
		body["details"] = []object{{
			"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": c.fault.detail, "domain": "googleapis.com",
			"metadata": object{"service": "drive.googleapis.com", "consumer": "projects/" + projectNumber},
		}}
	}
	c.sendJSON(failure.status, object{"error": body})
}

func (c *call) sendJSON(status int, body object) {
	c.w.Header().Set("Content-Type", jsonType)
	c.w.WriteHeader(status)
	_ = json.NewEncoder(c.w).Encode(body)
}
