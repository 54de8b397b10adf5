package main

import (
	"math/rand/v2"
	"strings"
)

// vocabulary is how many words there are. As in real text, a few are common and most are rare.
const vocabulary = 50_000

// word gives the made-up word of a rank, from 0 for the commonest.
func word(rank int) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var letters []byte
	for n := rank + len(consonants)*len(vowels); n > 0; n /= len(consonants) * len(vowels) {
		letters = append(letters, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
	}
	return string(letters)
}

// sentence gives the same words for the same seed.
func sentence(seed, length int) string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), uint64(length))), 1.1, 3, vocabulary)
	words := make([]string, length)
	for i := range words {
		words[i] = word(int(ranks.Uint64()))
	}
	return strings.Join(words, " ") + "."
}
