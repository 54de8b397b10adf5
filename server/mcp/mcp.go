// Package mcp is the agents' door: the inbox's functions as MCP tools, over
// streamable HTTP. It keeps no state, so any replica serves any call.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/memory"
	"github.com/intray/intray/server/queue"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/settings"
)

const endpoint = "POST /w/{workspace}/mcp"

// Service is the MCP endpoint.
type Service struct {
	Inbox    *inbox.Service
	Queue    *queue.Service
	Agents   *agent.Service
	Memory   *memory.Service
	Settings *settings.Service
}

// Routes adds the endpoint to the API.
func (s *Service) Routes(a *route.API) {
	server := sdk.NewServer(&sdk.Implementation{Name: "intray", Version: "1"}, &sdk.ServerOptions{
		Instructions: "Intray is your team's inbox. Call get_brief first: it says how to work here and what your task is.",
	})
	s.addTools(server)
	s.addMemoryTools(server)
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: api.MaxRequest,
		// That guard would refuse a reverse proxy on the same machine. Every call
		// here needs a bearer token, which a rebound page doesn't have.
		DisableLocalhostProtection: true,
	})
	a.Only(endpoint) // which is how the protocol says that there is no stream to open and no session to end
	a.AddRaw(route.Call{Name: "mcp", Route: endpoint, Summary: "Call the agent tools"},
		"MCP over streamable HTTP, for agent and session tokens.",
		func(c echo.Context) error {
			if err := access.Check(route.Caller(c.Request().Context()), access.UseTools); err != nil {
				return err
			}
			if err := checkBatch(c); err != nil {
				return err
			}
			handler.ServeHTTP(c.Response(), c.Request())
			return nil
		})
}

// maxBatch is the messages in one request. They run at once, and all their replies are held until the last.
const maxBatch = 10

func checkBatch(c echo.Context) error {
	body, err := route.ReadJSON(c)
	var batch []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.NewDecoder(bytes.NewReader(body)).Decode(&batch) == nil && len(batch) > maxBatch {
		return api.Refuse(http.StatusRequestEntityTooLarge, "The batch has %d messages, and the limit is %d. Send them apart.", len(batch), maxBatch)
	}
	return err
}

// add registers a tool. A string is its reply as it is, and anything else as JSON.
func add[In any](server *sdk.Server, tool *sdk.Tool, run func(context.Context, auth.Principal, In) (any, error)) {
	sdk.AddTool(server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		reply, err := run(ctx, route.Caller(ctx), in)
		text, isText := reply.(string)
		if err == nil && !isText {
			text, err = encode(reply)
		}
		if err != nil {
			return nil, nil, errors.New(api.OneLine(route.Explain(ctx, err).Detail))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	})
}

// encode gives JSON for a model to read, so with no more escapes than it needs.
func encode(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.String(), err
}
