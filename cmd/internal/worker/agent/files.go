package agent

import (
	"encoding/json"
	"os"
)

// ReadJSON fills value from a file, as far as the file is there and readable.
func ReadJSON(path string, value any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, value) // what is missing stays zero
	}
}

// WriteJSON writes a file that only the worker's user can read.
func WriteJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
