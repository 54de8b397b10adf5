package search

// Terms gives the first so many distinct words of some texts, as a search reads
// them. A word holds only letters, digits and marks.
func Terms(most int, texts ...string) (terms []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		for word := range words(text) {
			if len(terms) == most {
				return terms
			}
			if !seen[word] {
				seen[word], terms = true, append(terms, word)
			}
		}
	}
	return terms
}
