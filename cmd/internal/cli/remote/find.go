package remote

import "fmt"

// only gives the one thing that goes by a name. The noun is also that of the command that lists them.
func only[T any](things []T, noun, name string, goesBy func(T) bool) (found T, err error) {
	var matches int
	for _, thing := range things {
		if goesBy(thing) {
			found = thing
			matches++
		}
	}
	switch matches {
	case 0:
		return found, fmt.Errorf("nothing is called %q: see intray %s ls", name, noun)
	case 1:
		return found, nil
	}
	return found, fmt.Errorf("%q could mean %d things: give an id from intray %s ls", name, matches, noun)
}
