package api

// Limits on a secret's value, in bytes. A shorter one would be masked in ordinary text too.
const (
	MinSecret = 8
	MaxSecret = 16 << 10
)

// Secret is a secret as it is listed. Only a claim has its value.
type Secret struct {
	Name string `json:"name"`
	Granted
}

// Secrets is a workspace's secrets, by name.
type Secrets struct {
	Secrets []Secret `json:"secrets" nullable:"false"`
}

// NewSecret adds a secret, or replaces its value.
type NewSecret struct {
	Value string `json:"value" writeOnly:"true"`
	Grants
}
