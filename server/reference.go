package server

import "github.com/danielgtaylor/huma/v2"

// OpenAPI gives the document that is served at /openapi.json.
func (s *Server) OpenAPI() *huma.OpenAPI { return s.api.Document() }
