// Package api holds Intray's wire types and its Go client. It is all that the
// worker and the remote commands import from the server.
//
// The struct tags feed request validation and the OpenAPI document.
package api
