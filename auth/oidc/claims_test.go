package oidc

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGoogleVouchesOnlyForAddressesThatItHosts(t *testing.T) {
	t.Parallel()
	google := New(Config{Issuer: googleIssuer, TrustEmail: true}, "")
	assert.False(t, google.identity(claims{"email": "staff@example.com", "email_verified": true}).Verified)
	assert.True(t, google.identity(claims{"email": "staff@example.com", "email_verified": true, "hd": "example.com"}).Verified)
	assert.True(t, google.identity(claims{"email": "example@gmail.com", "email_verified": true}).Verified)
}
