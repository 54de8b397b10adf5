package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/secret"
	"github.com/intray/intray/server/api"
)

const (
	key    = "sk_Zq81vLw0pXe7Tn4Rb9Yc"
	header = "-----BEGIN MADE-UP KEY-----"
	body   = "Hd52mKa6uJf3Wg8Qs1VoHd52mKa6uJf3"
)

func TestMaskAndFind(t *testing.T) {
	t.Parallel()
	mask := secret.NewMask(&api.Kit{Secrets: map[string]string{"KEY": key}, ConnectorSecrets: map[string]string{"PEM": header + "\n" + body + "\n"}})

	assert.Equal(t, "a [secret:KEY]\n│ [secret:KEY] b", mask.Log("a "+key[:7]+"\n│ "+key[7:]+" b"))
	assert.Equal(t, "a [secret:KEY]\r\n│ [secret:KEY] b", mask.Log("a "+key[:16]+"\r\n│ "+key[16:]+" b"))
	assert.Equal(t, "│ [secret:PEM]", mask.Log("│ "+body))
	assert.NotContains(t, mask.Text(api.Clip(key+strings.Repeat(".", 100), 30)), key[:6])
	assert.JSONEq(t, `{"a":["[secret:KEY]",1]}`, string(mask.Data([]byte(`{"a":["\u0073`+key[1:]+`",1]}`))))

	for text, want := range map[string]string{strings.Repeat(" ", 1<<20-5) + key: "KEY", "  " + body + "\r\n": "PEM", header + " [secret:KEY]": ""} {
		name, err := mask.Find(strings.NewReader(text))
		require.NoError(t, err)
		assert.Equal(t, want, name)
	}
}
