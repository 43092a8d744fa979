package fakedrive

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// OAuthClient is a desktop app registered with Google.
type OAuthClient struct {
	ID, Secret string

	accounts *accounts
	consent  Consent
}

// OAuthClient registers an app whose users all answer with this consent. To
// play the browser, GET the authorization address with Client: the stand-in
// redirects to the app's loopback address at once.
func (s *Server) OAuthClient(consent Consent) *OAuthClient {
	a := &s.accounts
	a.mu.Lock()
	defer a.mu.Unlock()
	id := fmt.Sprintf("%s-app%d.apps.googleusercontent.com", projectNumber, len(a.clients))
	a.clients[id] = &OAuthClient{ID: id, Secret: a.newSecret("GOCSPX-"), accounts: a, consent: consent}
	return a.clients[id]
}

// Grant returns a new refresh token of this client, with no browser.
func (c *OAuthClient) Grant() *Grant {
	c.accounts.mu.Lock()
	defer c.accounts.mu.Unlock()
	return c.accounts.grant(c, ScopeReadOnly)
}

// JSON is the file that Google's console offers for download.
func (c *OAuthClient) JSON() string {
	return indented(object{"installed": object{
		"client_id": c.ID, "client_secret": c.Secret, "project_id": projectID, "redirect_uris": []string{"http://localhost"},
		"auth_uri": "https://" + accountsHost + "/o/oauth2/auth", "token_uri": TokenURL,
	}})
}

// code is an authorization code that has not been redeemed.
type code struct {
	client *OAuthClient
	asked  url.Values
}

func (a *accounts) consent(c *call) {
	a.mu.Lock()
	defer a.mu.Unlock()
	client := a.clients[c.query.Get("client_id")]
	back, err := url.Parse(c.query.Get("redirect_uri"))
	if client == nil || err != nil || c.query.Get("response_type") != "code" || c.query.Get("scope") == "" ||
		back.Scheme != "http" || !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, back.Hostname()) {
		c.page(http.StatusBadRequest)
		return
	}
	answer := url.Values{"state": c.query["state"]}
	if client.consent.Denied {
		answer.Set("error", "access_denied")
	} else {
		issued := a.newSecret("4/0A")
		a.codes[issued] = code{client, c.query}
		answer.Set("code", issued)
		answer.Set("scope", cmp.Or(client.consent.Scope, c.query.Get("scope")))
	}
	back.RawQuery = answer.Encode()
	http.Redirect(c.w, c.r, back.String(), http.StatusFound)
}

func (a *accounts) redeemCode(client *OAuthClient, form url.Values) (object, TokenError) {
	issued := a.codes[form.Get("code")]
	delete(a.codes, form.Get("code"))
	proof := form.Get("code_verifier")
	if issued.asked.Get("code_challenge_method") == "S256" {
		sum := sha256.Sum256([]byte(proof))
		proof = base64.RawURLEncoding.EncodeToString(sum[:])
	}
	switch {
	case issued.client != client:
		return nil, BadGrant
	case form.Get("redirect_uri") != issued.asked.Get("redirect_uri"):
		return nil, TokenError{Status: http.StatusBadRequest, Code: "redirect_uri_mismatch", Description: "Bad Request"}
	case proof != issued.asked.Get("code_challenge"):
		return nil, TokenError{Status: http.StatusBadRequest, Code: "invalid_grant", Description: "Invalid code verifier."}
	}
	g := a.grant(client, issued.asked.Get("scope"))
	reply := a.signIn(g, true)
	reply["refresh_token"] = g.RefreshToken
	return reply, TokenError{}
}
