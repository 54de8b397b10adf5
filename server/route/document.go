package route

import "github.com/danielgtaylor/huma/v2"

// Document describes the calls that have been added. It must not be changed.
func (a *API) Document() *huma.OpenAPI { return a.huma.OpenAPI() }
