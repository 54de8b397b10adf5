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

func TestEntraWritesItsVerdictInSeveralWays(t *testing.T) {
	t.Parallel()
	entra := New(Config{TrustEmail: true}, "")
	for verdict, want := range map[any]bool{true: true, "true": true, "1": true, false: false, "0": false} {
		assert.Equal(t, want, entra.identity(claims{"email": "staff@example.com", "xms_edov": verdict}).Verified, "%#v", verdict)
	}
}
