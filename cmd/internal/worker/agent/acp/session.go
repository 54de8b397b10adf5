package acp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
)

// session is what an agent says of a session that it has opened.
type session struct {
	SessionID     string
	ConfigOptions []option
}

type option struct{ ID, Category string }

// open greets the agent, resumes its conversation or starts one, and reports which.
func (c *conversation) open() (resumed bool, err error) {
	var hello sdk.InitializeResponse
	if err := c.peer.Call(sdk.AgentMethodInitialize, sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber}, &hello); err != nil {
		return false, err
	}
	c.can = hello.AgentCapabilities
	if hello.ProtocolVersion != sdk.ProtocolVersionNumber || !c.can.McpCapabilities.Http {
		return false, fmt.Errorf("the ACP agent can't use Intray's tools: it must speak version %d of the protocol, and MCP over HTTP. Update it, or choose another", sdk.ProtocolVersionNumber)
	}
	var tools []sdk.McpServer
	for _, server := range c.job.ToolServers() {
		tools = append(tools, sdk.McpServer{Http: &sdk.McpServerHttpInline{
			Type: "http", Name: server.Name, Url: server.URL, Headers: []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + c.job.Server.Token}},
		}})
	}

	var opened session
	if c.record.ID != "" && c.can.LoadSession {
		load := sdk.LoadSessionRequest{SessionId: sdk.SessionId(c.record.ID), Cwd: c.job.Checkout.Dir, McpServers: tools}
		err := c.peer.Call(sdk.AgentMethodSessionLoad, load, &opened)
		if _, refused := errors.AsType[*rpc.Error](err); !refused {
			return true, cmp.Or(err, c.configure(opened))
		}
		c.job.Log(agent.NotResumed + " " + err.Error())
	}
	if err := c.peer.Call(sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: c.job.Checkout.Dir, McpServers: tools}, &opened); err != nil {
		return false, err
	}
	if err := c.record.Begin(opened.SessionID); err != nil {
		return false, err
	}
	return false, c.configure(opened)
}

// configure sets the model and the effort, where the agent offers such a choice.
func (c *conversation) configure(opened session) error {
	for _, choice := range []struct{ name, category, value string }{{"model", "model", c.job.Model}, {"effort", "thought_level", c.job.Effort}} {
		i := slices.IndexFunc(opened.ConfigOptions, func(o option) bool { return o.Category == choice.category })
		switch {
		case choice.value == "":
		case i < 0:
			c.job.Log(fmt.Sprintf("This agent offers no choice of %s, so it uses its own rather than %s.", choice.name, choice.value))
		default:
			set := agent.Object{"sessionId": c.record.ID, "configId": opened.ConfigOptions[i].ID, "value": choice.value}
			if err := c.peer.Call(sdk.AgentMethodSessionSetConfigOption, set, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
