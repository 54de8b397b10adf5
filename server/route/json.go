package route

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
)

// Two bytes of JSON can be a value that takes hundreds to decode and to find fault with.
const (
	maxValues = 100_000 // an import at its limit has 55,000
	maxDepth  = 64
	valueCost = 256 // bytes of room
)

var (
	errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge,
		"The request is over the limit of %d MiB, and each text in it may have 1 MiB. Send less.", api.MaxRequest>>20)
	errTooMany = api.Refuse(http.StatusRequestEntityTooLarge, "The request is over the limit of %d JSON values. Send fewer.", maxValues)
	errTooDeep = api.Invalid("The request's JSON is nested deeper than the limit of %d levels.", maxDepth)

	jsonBody = Body{Limit: api.MaxRequest, Timeout: BodyTimeout, TooLarge: errTooLarge}
)

// ReadJSON gives a call's body, unless decoding it would cost too much.
func ReadJSON(c echo.Context) ([]byte, error) {
	body, err := jsonBody.Read(c, Sender(c))
	if err != nil {
		return nil, err
	}
	values, depth := measure(body)
	switch {
	case depth > maxDepth:
		return nil, errTooDeep
	case values > maxValues:
		return nil, errTooMany
	}
	return body, Hold(c, Sender(c), int64(max(len(body), values*valueCost)))
}

// measure counts the values inside a JSON text, taking an empty list or object to hold one, and finds how deep they lie.
func measure(text []byte) (values, deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			quoted = !quoted
		case quoted:
			if b == '\\' {
				i++
			}
		case b == '[' || b == '{':
			values, depth, deepest = values+1, depth+1, max(deepest, depth+1)
		case b == ']' || b == '}':
			depth--
		case b == ',':
			values++
		}
	}
	return values, deepest
}
