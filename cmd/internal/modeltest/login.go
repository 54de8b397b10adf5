package modeltest

import (
	"encoding/base64"
	"path/filepath"
	"testing"
	"time"
)

// Token gives the made-up secret of a login, which Request.Credential repeats.
func Token(id string) string { return "made-up-token-of-" + id }

// SignInClaude puts a made-up subscription login in dir.
func SignInClaude(t testing.TB, dir, id, email string) {
	t.Helper()
	write(t, filepath.Join(dir, ".claude.json"), encode(object{"oauthAccount": object{"accountUuid": id, "emailAddress": email}}))
	write(t, filepath.Join(dir, ".credentials.json"), encode(object{"claudeAiOauth": object{
		"accessToken": Token(id), "expiresAt": time.Now().AddDate(1, 0, 0).UnixMilli(),
		"scopes": []string{"user:inference"}, "subscriptionType": "pro",
	}}))
}

// SignInCodex does the same for Codex, whose directory also names the model.
func (m *Model) SignInCodex(t testing.TB, dir, id, email string) {
	t.Helper()
	m.configureCodex(t, dir)
	claims := encode(object{"email": email, "https://api.openai.com/auth": object{"chatgpt_account_id": id, "chatgpt_plan_type": "pro"}})
	write(t, filepath.Join(dir, "auth.json"), encode(object{"auth_mode": "chatgpt", "last_refresh": time.Now(), "tokens": object{
		"id_token":   "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".unsigned",
		"account_id": id, "access_token": Token(id), "refresh_token": "made-up",
	}}))
}
