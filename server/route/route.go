// Package route is the frame of the JSON API: authentication, idempotency,
// errors and OpenAPI. Each feature adds its own calls to it.
package route

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

const (
	root = "/api/v1"
	// Workspace starts the path of every call that belongs to a workspace.
	Workspace = "/w/{workspace}"
)

// API is the set of calls under /api/v1.
type API struct {
	// Screen, if set, sees each authenticated request before its body is read, and may change or refuse it.
	Screen func(echo.Context) error

	huma    huma.API
	group   *echo.Group
	uploads map[string]bool // the paths whose PUT reads its own body, as it comes
}

// New adds an empty API, and its OpenAPI document, to e.
func New(e *echo.Echo, guard *auth.Guard) *API {
	config := huma.DefaultConfig("Intray", "1")
	config.Info.Description = "A team's inbox for its coding agents."
	config.Servers = []*huma.Server{{URL: root}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	// Leave out huma's own pages, which load scripts from elsewhere, and its $schema links.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil

	a := &API{uploads: map[string]bool{}}
	a.group = e.Group(root, authenticate(guard), a.screened, a.idempotent)
	a.huma = humaecho.NewV4WithGroup(e, a.group, config)
	e.GET("/openapi.json", func(c echo.Context) error { return c.JSON(http.StatusOK, a.huma.OpenAPI()) })
	return a
}

func (a *API) screened(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if a.Screen != nil {
			if err := a.Screen(c); err != nil {
				return err
			}
		}
		return next(c)
	}
}

// Call describes one call.
type Call struct {
	Name    string // its operation id
	Route   string // such as "GET /w/{workspace}/items"
	Summary string
	Status  int // of success; 200 if zero
	Also    int // another status of success, which the handler may choose
}

// Target is the input of a call on the thing that its path names.
type Target struct {
	ID string `path:"id"`
}

// Write is the input of a call that sends a body to the thing that its path names.
type Write[Body any] struct {
	Target
	Body Body
}

// Reply is a call's JSON body and, if it is not the Call's own, its status.
type Reply[Body any] struct {
	Status int
	Body   Body
}

// Add registers a call that replies with JSON.
func Add[In, Out any](a *API, call Call, handle func(context.Context, auth.Principal, *In) (Out, error)) {
	AddReply(a, call, func(ctx context.Context, who auth.Principal, in *In) (*Reply[Out], error) {
		body, err := handle(ctx, who, in)
		return &Reply[Out]{Status: max(call.Status, http.StatusOK), Body: body}, err
	})
}

// AddEmpty registers a call that replies 204.
func AddEmpty[In any](a *API, call Call, handle func(context.Context, auth.Principal, *In) error) {
	AddReply(a, call, func(ctx context.Context, who auth.Principal, in *In) (*struct{}, error) {
		return &struct{}{}, handle(ctx, who, in)
	})
}

// AddReply registers a call whose handler shapes the whole reply.
func AddReply[In, Out any](a *API, call Call, handle func(context.Context, auth.Principal, *In) (*Out, error)) {
	huma.Register(a.huma, call.operation(), func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, Caller(ctx), in)
		if err != nil {
			return nil, Explain(ctx, err)
		}
		return out, nil
	})
}

// AddRaw registers a call that is not JSON in and JSON out, such as a stream. A PUT is an upload.
func (a *API) AddRaw(call Call, description string, handle echo.HandlerFunc) {
	operation := call.operation()
	operation.Responses["200"] = &huma.Response{Description: description}
	a.huma.OpenAPI().AddOperation(&operation)
	added := a.group.Add(operation.Method, pathParam.ReplaceAllString(operation.Path, ":$1"), handle)
	if added.Method == http.MethodPut {
		a.uploads[added.Path] = true
	}
}

var pathParam = regexp.MustCompile(`\{(\w+)\}`)

func (call Call) operation() huma.Operation {
	method, path, _ := strings.Cut(call.Route, " ")
	operation := huma.Operation{
		OperationID: call.Name, Method: method, Path: path, Summary: call.Summary, DefaultStatus: call.Status,
		Responses:    map[string]*huma.Response{},
		MaxBodyBytes: -1, BodyReadTimeout: -1, // ReadJSON has seen to both
	}
	text := &huma.Schema{Type: huma.TypeString}
	if strings.HasPrefix(path, Workspace) {
		operation.Parameters = append(operation.Parameters,
			&huma.Param{Name: "workspace", In: "path", Required: true, Schema: text, Description: "The workspace's slug."})
	}
	if slices.Contains(keyedMethods, method) {
		operation.Parameters = append(operation.Parameters,
			&huma.Param{Name: api.KeyHeader, In: "header", Schema: text, Description: "Makes a repeat within 24 hours get the first reply, and change nothing."})
	}
	if call.Also != 0 {
		operation.Responses[strconv.Itoa(call.Also)] = &huma.Response{Description: http.StatusText(call.Also)}
	}
	return operation
}

// Document describes the calls that have been added. It must not be changed.
func (a *API) Document() *huma.OpenAPI { return a.huma.OpenAPI() }

// Only has a route's path answer every other method with 405. By itself, echo answers 404 within a group.
func (a *API) Only(route string) {
	method, path, _ := strings.Cut(route, " ")
	// Without the wildcard, the group's own would win.
	a.group.RouteNotFound(pathParam.ReplaceAllString(path, ":$1")+"*", func(c echo.Context) error {
		if c.Param("*") != "" {
			return echo.ErrNotFound
		}
		c.Response().Header().Set(echo.HeaderAllow, method)
		return api.Refuse(http.StatusMethodNotAllowed, "This address takes only %s.", method)
	})
}
