package prose

import "strings"

// Fence gives text unchanged, as a code block that it can't close.
func Fence(text string) string {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", max(longest+1, 3))
	return fence + "\n" + text + "\n" + fence
}
