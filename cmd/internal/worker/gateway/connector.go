package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

const (
	// startTimeout leaves a command the time to download itself.
	startTimeout = time.Minute
	// maxListed bounds the walk through a server's tools.
	maxListed = 10_000
)

var errSlow = errors.New("it didn't answer within a minute")

// Connect starts the connectors side by side. One that fails is explained in the
// log, and has no URL.
func (g *Gateway) Connect(connectors []api.Connector) []agent.Connector {
	offered := make([]agent.Connector, len(connectors))
	var starting sync.WaitGroup
	for i, connector := range connectors {
		starting.Go(func() {
			offered[i].Name = connector.Name
			handler, err := g.connect(connector)
			if err != nil {
				g.Log(fmt.Sprintf("The connector %s didn't start, so the agent goes on without it: %s", connector.Name, api.Clip(err.Error(), 1000)))
				return
			}
			path := fmt.Sprint("/connectors/", i)
			g.routes.Handle(path, handler)
			offered[i].URL = g.url + path
		})
	}
	starting.Wait()
	return offered
}

func (g *Gateway) connect(connector api.Connector) (_ http.Handler, err error) {
	living, end := context.WithCancelCause(g.ctx)
	defer func() {
		if err != nil {
			end(err)
			err = context.Cause(living) // such as the command's exit, if that came first
		}
	}()
	defer time.AfterFunc(startTimeout, func() { end(errSlow) }).Stop()

	transport, err := g.dial(living, end, connector)
	if err != nil {
		return nil, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "intray", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	session, err := client.Connect(living, transport, nil)
	if err != nil {
		return nil, err
	}
	g.running.Go(func() { <-living.Done(); _ = session.Close() }) // it may be gone already
	tools, err := g.listed(living, connector, session)
	if err != nil {
		return nil, err
	}
	return filter{g, connector.Name, living, session, tools}.handler(), nil
}

// listed gives the server's tools that are on the connector's list.
func (g *Gateway) listed(ctx context.Context, connector api.Connector, session *mcp.ClientSession) (tools []*mcp.Tool, err error) {
	missing, seen := slices.Clone(connector.Tools), 0
	for tool, err := range session.Tools(ctx, nil) {
		if seen++; err != nil || seen > maxListed {
			return nil, cmp.Or(err, errors.New("it has too many tools"))
		}
		if i := slices.Index(missing, tool.Name); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
			if !g.ReadOnly || tool.Annotations != nil && tool.Annotations.ReadOnlyHint {
				tools = append(tools, tool)
			}
		}
	}
	if len(missing) > 0 {
		g.Log(fmt.Sprintf("The connector %s lacks these tools of its list: %q.", connector.Name, missing))
	}
	return tools, nil
}

// filter is an MCP server with some of another's tools, and nothing else of it.
type filter struct {
	*Gateway

	name    string
	living  context.Context
	session *mcp.ClientSession
	tools   []*mcp.Tool
}

func (f filter) handler() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: f.name, Version: "1"}, &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	// Not AddTool, which panics at a schema that it dislikes.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok && slices.ContainsFunc(f.tools, func(tool *mcp.Tool) bool { return tool.Name == call.Params.Name }) {
				return masked(f.Gateway, f.call(ctx, call.Params))
			}
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				tools, err := masked(f.Gateway, f.tools)
				list.Tools = append(list.Tools, tools...)
				return list, err
			}
			return result, err
		}
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: api.MaxRequest})
}

func (f filter) call(ctx context.Context, params *mcp.CallToolParamsRaw) *mcp.CallToolResult {
	ctx, cancel := context.WithTimeout(ctx, agent.ToolTimeout)
	defer cancel()
	defer context.AfterFunc(f.living, cancel)()
	call := &mcp.CallToolParams{Name: params.Name}
	if len(params.Arguments) > 0 {
		call.Arguments = params.Arguments
	}
	result, err := f.session.CallTool(ctx, call)
	if err != nil {
		result = &mcp.CallToolResult{}
		result.SetError(fmt.Errorf("the connector %s failed: %w", f.name, cmp.Or(context.Cause(f.living), err)))
	}
	return result
}

// masked keeps a connector from telling the agent its secrets.
func masked[T any](g *Gateway, value T) (clean T, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(g.Mask.Data(data), &clean)
	}
	return clean, err
}
