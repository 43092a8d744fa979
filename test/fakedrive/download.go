package fakedrive

import (
	"net/http"
	"slices"
	"time"
)

// fetch returns a copy of the item to send, so that no lock is held meanwhile.
func (s *Server) fetch(c *call) (Item, *apiError) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	it := s.items[c.IDs[0]]
	switch {
	case !c.reaches(it):
		return Item{}, notFound(c.IDs[0])
	case it.refusal != NotRefused:
		return Item{}, it.refusal.failure()
	}
	return *it, nil
}

var refusalMessages = map[Refusal]string{
	Abusive:               "This file has been identified as malware or spam and cannot be downloaded.",
	ExportTooLarge:        "This file is too large to be exported.",
	DownloadDisabled:      "This file cannot be downloaded by the user.",
	DownloadQuotaExceeded: "The download quota for this file has been exceeded.",
}

func (r Refusal) failure() *apiError {
	return &apiError{http.StatusForbidden, string(r), refusalMessages[r]}
}

func (s *Server) download(c *call) *apiError {
	file, failure := s.fetch(c)
	if failure != nil {
		return failure
	}
	if file.kind != uploaded {
		return &apiError{http.StatusForbidden, "fileNotDownloadable", "Only files with binary content can be downloaded."}
	}
	if c.fault.kind == ignoreRange {
		c.r.Header.Del("Range")
	}
	c.w.Header().Set("Content-Type", file.mimeType())
	http.ServeContent(&bodyWriter{ResponseWriter: c.w, call: c, meter: &s.meter}, c.r, "", time.Time{}, file.content.open())
	return nil
}

// bodyWriter sends a body with the call's fault in it.
type bodyWriter struct {
	http.ResponseWriter
	call *call
	// meter is nil for a body that is no file's content.
	meter   *meter
	written int64
}

func (b *bodyWriter) Write(p []byte) (int, error) {
	switch fault := b.call.fault; {
	case fault.kind == corrupt && b.written == 0 && len(p) > 0:
		p = slices.Clone(p)
		p[0] ^= 0xff
	case fault.kind == slow:
		return b.trickle(p, fault.bytes)
	case (fault.kind == cut || fault.kind == stall) && b.written+int64(len(p)) > fault.bytes:
		_, _ = b.send(p[:fault.bytes-b.written])
		b.flush()
		if fault.kind == stall {
			<-b.call.r.Context().Done()
		}
		abort()
	}
	return b.send(p)
}

func (b *bodyWriter) trickle(p []byte, bytesPerSecond int64) (int, error) {
	for part := range slices.Chunk(p, int(max(bytesPerSecond/20, 1))) {
		b.call.pause(time.Duration(len(part)) * time.Second / time.Duration(bytesPerSecond))
		if _, err := b.send(part); err != nil {
			return 0, err
		}
		b.flush()
	}
	return len(p), nil
}

// send counts first, so that a client that has its file finds it counted.
func (b *bodyWriter) send(p []byte) (int, error) {
	if b.meter != nil {
		b.meter.sent(len(p))
	}
	b.written += int64(len(p))
	return b.ResponseWriter.Write(p)
}

func (b *bodyWriter) flush() { _ = http.NewResponseController(b.ResponseWriter).Flush() }
